/** Starts and stops `memlint server`. The manifest sees to it that this runs only in a trusted workspace with memory. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { checkedNotification, contextRequest, createClient } from "./client";
import { findProgram } from "./program";
import { Status } from "./status";

/** The tokens are counted again once typing has paused for this long. */
const PAUSE_MS = 300;

let client: LanguageClient | undefined;
let recount: NodeJS.Timeout | undefined;
let lastStart = Promise.resolve();

export async function activate(extension: vscode.ExtensionContext): Promise<void> {
  const status = new Status();
  const log = vscode.window.createOutputChannel("memlint", { log: true });
  // One start waits for the one before it, so that no server is left behind.
  const restart = () => {
    lastStart = lastStart.then(() => start(status, log));
    return lastStart;
  };
  extension.subscriptions.push(
    status,
    log,
    vscode.commands.registerCommand("memlint.restart", restart),
    vscode.commands.registerCommand("memlint.showContext", () => status.openPage()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("memlint.path") && restart()),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  clearTimeout(recount);
  const running = client?.isRunning() ? client : undefined;
  client = undefined;
  // A server that is too busy to answer is killed by the library.
  await running?.dispose().catch(() => {});
}

async function start(status: Status, log: vscode.LogOutputChannel): Promise<void> {
  await deactivate();
  status.show([]);
  try {
    const setting = vscode.workspace.getConfiguration("memlint").get("path", "");
    const started = createClient(await findProgram(setting, vscode.workspace.workspaceFolders?.[0]?.uri.fsPath), log);
    const count = () =>
      started.sendRequest(contextRequest, {}).then(
        (contexts) => status.show(contexts),
        (error) => log.error(error),
      );
    started.onNotification(checkedNotification, () => {
      clearTimeout(recount);
      recount = setTimeout(count, PAUSE_MS);
    });
    client = started;
    await started.start();
  } catch (error) {
    const problem = error instanceof Error ? error.message : String(error);
    status.showProblem(problem);
    void offerHelp(problem);
  }
}

async function offerHelp(problem: string): Promise<void> {
  const choice = await vscode.window.showWarningMessage(problem, "Try Again", "Open Settings");
  if (choice === "Try Again") {
    await vscode.commands.executeCommand("memlint.restart");
  } else if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "memlint.path");
  }
}
