/** The packaged extension and the task, in real VS Code. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, describe, it } from "node:test";
import { CHECKOUT, MEMLINT, VsCode, type Window, write } from "./workbench";

const PROJECT = {
  "CLAUDE.md": "[The guide](Guide.md) says how to fire.\n\nFiring starts in `src/oven.py`.\n",
  "guide.md": "# Guide\n",
  "src/oven.py": "def fire():\n    return 6\n",
};

async function open(code: VsCode, name: string, files: Record<string, string>): Promise<Window> {
  write(path.join(code.home, name), files);
  return code.open(path.join(code.home, name));
}

describe("in a trusted workspace", () => {
  const code = new VsCode();
  before(() => code.start("--disable-workspace-trust"));
  after(() => code.stop());

  it("does not start without memory, and when asked to, says how to get a program that is missing", async () => {
    const window = await open(code, "plain", { "README.md": "# Kiln\n", "bin/other": "#!/bin/sh\necho other\n" });
    await window.run("Developer: Show Running Extensions");
    // VS Code starts this one after all that a workspace's files start.
    await window.page.locator(".runtime-extensions-editor", { hasText: "Merge Conflict" }).waitFor();
    assert.doesNotMatch(await window.page.locator(".runtime-extensions-editor").innerText(), /memlint/);
    assert.deepEqual(code.calls, []);

    const program = path.join(code.home, "bin/memlint");
    const told = (text: RegExp) => window.page.locator(".notification-list-item", { hasText: text }).waitFor();
    const set = (value: string) =>
      write(code.home, { "plain/.vscode/settings.json": JSON.stringify({ "memlint.path": value }) });
    fs.renameSync(program, `${program}.away`);
    try {
      await window.run("memlint: Restart");
      await told(/memlint is not on PATH.*pipx install/);
      set("bin/other");
      await told(/plain\/bin\/other is too old, or is not/);
      set(MEMLINT);
      write(code.home, { "plain/AGENTS.md": "Be kind.\n" });
      await window.statusItem.filter({ hasText: "tokens at start" }).waitFor();
    } finally {
      fs.renameSync(`${program}.away`, program);
    }
    await window.page.close();
  });

  it("shows a finding, applies its fix, follows a rename, and counts the tokens", async () => {
    const window = await open(code, "kiln", PROJECT);
    const { page } = window;
    await window.statusItem.waitFor();
    await window.offerFix("link target `Guide.md` does not exist", "Point the link");
    await page.keyboard.press("Enter");
    await window.editor.filter({ hasText: /\(guide\.md\)/ }).waitFor();
    await window.problem("Guide.md").waitFor({ state: "detached" });

    await window.file("src").click();
    await window.file("oven.py").click();
    await page.keyboard.press("F2");
    await page.locator(".explorer-folders-view input").fill("kiln.py");
    await page.keyboard.press("Enter");
    await page.locator(".monaco-dialog-box").getByRole("button", { name: "OK" }).click();
    await window.file("kiln.py").waitFor();
    await window.file("CLAUDE.md").click();
    await window.editor.filter({ hasText: "src/kiln.py" }).click();

    const before = await window.statusItem.innerText();
    assert.match(before, /\d+ tokens at start/);
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("Wedge the clay before each throw, and let it rest overnight.");
    await window.statusItem.filter({ hasNotText: before.trim() }).click();
    await window.editor.filter({ hasText: /Claude\sCode\sstarts\swith\sabout\s\d+\stokens/ }).waitFor();
    await page.close();
  });

  it("fills Problems from the shipped task, without the extension", async () => {
    const window = await open(code, "task", {
      ".vscode/tasks.json": fs.readFileSync(path.join(CHECKOUT, "integrations/vscode/tasks.json"), "utf8"),
      ".vscode/settings.json": JSON.stringify({ "memlint.path": "./none" }),
      "CLAUDE.md": "See [the chart](cones.md).\n\nSee [cooling](#cooling).\n",
    });
    await window.statusItem.waitFor();
    await window.run("Tasks: Run Test Task");
    await window.pick("memlint");
    assert.match((await window.problem("cones.md").getAttribute("aria-label")) ?? "", /^Error.*line 1 and character 5/);
    assert.match((await window.problem("cooling").getAttribute("aria-label")) ?? "", /^Warning.*line 3/);
    await window.page.close();
  });
});

describe("in a workspace that is not trusted", () => {
  const code = new VsCode();
  before(() => code.start());
  after(() => code.stop());

  it("runs nothing until the user trusts it", async () => {
    const window = await open(code, "kiln", PROJECT);
    await window.run("Developer: Show Running Extensions");
    await window.page.locator(".runtime-extensions-editor", { hasText: "Merge Conflict" }).waitFor();
    assert.doesNotMatch(await window.page.locator(".runtime-extensions-editor").innerText(), /memlint/);
    assert.deepEqual(code.calls, []);

    await window.run("Workspaces: Manage Workspace Trust");
    await window.page
      .locator(".workspace-trust-editor")
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await window.statusItem.filter({ hasText: "tokens at start" }).waitFor();
    assert.deepEqual(code.calls, ["server --help", "server --stdio"]);
  });
});
