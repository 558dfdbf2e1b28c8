/** The client of `memlint server`, and the two messages that the server adds to the protocol. */

import type { LogOutputChannel } from "vscode";
import { LanguageClient, NotificationType, RequestType, TransportKind } from "vscode-languageclient/node";

/** What one agent starts with in one root. */
export interface Context {
  /** A URI. */
  root: string;
  client: string;
  tokens: number;
  /** As `memlint context` prints it. */
  text: string;
}

export const contextRequest = new RequestType<object, Context[], void>("memlint/context");
export const checkedNotification = new NotificationType<object>("memlint/checked");

export function createClient(program: string, outputChannel: LogOutputChannel): LanguageClient {
  const server = { command: program, args: ["server"], transport: TransportKind.stdio };
  // The server decides which files matter. Manifests and configs do, as well as notes.
  const client = new LanguageClient("memlint", server, { documentSelector: [{ scheme: "file" }], outputChannel });
  client.registerFeature({
    fillClientCapabilities(capabilities) {
      capabilities.experimental = { [checkedNotification.method]: true };
    },
    initialize() {},
    getState: () => ({ kind: "static" }),
    clear() {},
  });
  return client;
}
