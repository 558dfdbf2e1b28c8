/** The status bar item with the start-up tokens, and the page that it opens. */

import * as vscode from "vscode";
import type { Context } from "./client";

const PAGE = vscode.Uri.from({ scheme: "memlint", path: "What agents load" });

export class Status implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private contexts: Context[] = [];
  private readonly item = vscode.window.createStatusBarItem("tokens", vscode.StatusBarAlignment.Right);
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider: vscode.Disposable;
  readonly onDidChange = this.changed.event;

  constructor() {
    this.item.name = "memlint";
    this.provider = vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, this);
  }

  /** The item shows the agent that starts with the most, and its tooltip all of them. */
  show(contexts: Context[]): void {
    this.contexts = contexts;
    this.changed.fire(PAGE);
    if (contexts.length === 0) {
      this.item.hide();
      return;
    }
    const most = Math.max(...contexts.map((context) => context.tokens));
    const lines = contexts.map((context) => `${this.label(context)}${context.client}: ${tokens(context.tokens)}`);
    this.draw(`$(book) ${tokens(most)} at start`, lines.join("\n"), "memlint.showContext");
  }

  showProblem(problem: string): void {
    this.show([]);
    this.draw("$(warning) memlint", problem, "memlint.restart");
  }

  async openPage(): Promise<void> {
    await vscode.window.showTextDocument(PAGE);
  }

  provideTextDocumentContent(): string {
    const parts = this.contexts.map((context) => this.label(context) + context.text);
    return parts.join("\n") || "No agent loads a file here.\n";
  }

  dispose(): void {
    vscode.Disposable.from(this.item, this.changed, this.provider).dispose();
  }

  private draw(text: string, tooltip: string, command: string): void {
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.show();
  }

  /** Names the root, if there are several. */
  private label(context: Context): string {
    const isAlone = this.contexts.every((other) => other.root === context.root);
    return isAlone ? "" : `[${vscode.Uri.parse(context.root).path.split("/").at(-1)}] `;
  }
}

function tokens(count: number): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? "token" : "tokens"}`;
}
