/** Takes the README's picture of the extension at work on `examples/claude`. */

import * as fs from "node:fs";
import * as path from "node:path";
import { CHECKOUT, VsCode } from "./workbench";

async function main(): Promise<void> {
  const code = new VsCode();
  try {
    await code.start("--disable-workspace-trust");
    const folder = path.join(code.home, "bike-rental");
    fs.cpSync(path.join(CHECKOUT, "examples/claude"), folder, { recursive: true });
    const window = await code.open(folder, { width: 960, height: 560 });
    await window.statusItem.waitFor();
    await window.run("View: Toggle Primary Side Bar Visibility");
    await window.offerFix("docs/Style.md", "Point the link");
    await window.page.screenshot({ path: path.join(CHECKOUT, "docs/vscode.png") });
  } finally {
    await code.stop();
  }
}

void main();
