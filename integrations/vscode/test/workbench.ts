/** Real VS Code with the packaged extension: code-server on loopback with a scratch home, shown in Chromium. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

export const CHECKOUT = path.resolve(__dirname, "../../..");
export const MEMLINT = process.env.MEMLINT ?? path.join(CHECKOUT, ".venv/bin/memlint");
const PATIENCE_MS = 60_000;
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function onPath(name: string): string {
  const found = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
  const program = found.find((file) => fs.existsSync(file));
  if (program === undefined) {
    throw new Error(`This needs ${name} on PATH. .ci/run installs it.`);
  }
  return program;
}

export function write(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

export class VsCode {
  readonly home = fs.mkdtempSync(path.join(tmpdir(), "memlint-vscode-"));
  private server?: ChildProcess;
  private browser?: Browser;
  private url = "";

  /** `PATH` has a `memlint` that notes each call, and then runs the real one. */
  async start(...flags: string[]): Promise<void> {
    const program = onPath("code-server");
    // conda-forge's code-server needs the Node that is beside it.
    const PATH = [path.join(this.home, "bin"), path.dirname(program), "/usr/bin", "/bin"].join(":");
    write(this.home, {
      "bin/memlint": `#!/bin/sh\necho "$*" >> "$HOME/calls"\nexec "${MEMLINT}" "$@"\n`,
      calls: "",
      ".bash_profile": `PATH="${PATH}"\n`, // A task gets the login shell's PATH.
      "data/User/settings.json": JSON.stringify(SETTINGS),
    });
    const env = { HOME: this.home, PATH, SHELL: "/bin/bash", EXTENSIONS_GALLERY: "{}" };
    const own = [
      "--user-data-dir",
      path.join(this.home, "data"),
      "--extensions-dir",
      path.join(this.home, "extensions"),
    ];
    execFileSync(program, [...own, "--install-extension", path.join(__dirname, "memlint.vsix")], { env });
    const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const listening = ["--bind-addr", "127.0.0.1:0", "--auth", "none"];
    const server = spawn(program, [...own, ...offline, ...listening, ...flags], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.server = server;
    for await (const line of createInterface(server.stdout)) {
      this.url = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0] ?? "";
      if (this.url) break;
    }
    server.stdout.resume();
    this.browser = await chromium.launch({
      executablePath: onPath("chromium"),
      args: [
        "--disable-lcd-text",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
      ],
    });
  }

  /** The arguments of each call of `memlint` so far. */
  get calls(): string[] {
    return fs.readFileSync(path.join(this.home, "calls"), "utf8").split("\n").filter(Boolean);
  }

  /** Commits the folder's files to a new repository, and opens it in a new window. */
  async open(folder: string, viewport = { width: 1280, height: 800 }): Promise<Window> {
    if (this.browser === undefined) throw new Error("VS Code has not started.");
    for (const step of ["init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm start"]) {
      execFileSync("git", step.split(" "), { cwd: folder, env: { HOME: this.home, PATH: process.env.PATH } });
    }
    const page = await this.browser.newPage({ viewport });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${this.url}/?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return new Window(page);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid !== undefined && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL"); // Its process group has the extension hosts and their servers.
      await once(this.server, "exit");
    }
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export class Window {
  constructor(readonly page: Page) {}

  /** Runs the command of this title from the palette. */
  async run(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.pick(title);
  }

  async pick(title: string): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
  }

  /** Goes to a problem and opens its quick fixes, with the one of this title first. */
  async offerFix(problem: string, title: string): Promise<void> {
    await this.run("View: Focus Problems");
    await this.problem(problem).dblclick();
    await this.page.mouse.move(0, 0); // Or a tooltip covers the next row.
    await this.page.locator(".editor-instance .monaco-editor.focused .squiggly-error").first().waitFor();
    await this.page.keyboard.press("ArrowLeft");
    const fix = this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title });
    // VS Code drops the request if diagnostics arrive meanwhile, as they do for a file that was just opened.
    for (const deadline = Date.now() + PATIENCE_MS; !(await fix.isVisible()); ) {
      if (Date.now() > deadline) throw new Error(`No quick fix "${title}" was offered.`);
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await fix.waitFor({ timeout: 3000 }).catch(() => {});
    }
  }

  /** A row of the Problems panel. */
  problem(text: string): Locator {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: text });
  }

  /** A row of the explorer. */
  file(name: string): Locator {
    return this.page.locator(".explorer-folders-view").getByRole("treeitem", { name, exact: true });
  }

  get editor(): Locator {
    return this.page.locator(".editor-instance .view-lines");
  }

  get statusItem(): Locator {
    return this.page.locator('[id="memlint.memlint.tokens"]');
  }
}
