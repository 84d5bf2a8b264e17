// Starts `clsl lsp`, which has all the features.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { type ExecuteCommandSignature, LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("clsl.restart", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("clsl.path")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}

async function restart(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("clsl").get<string>("path") || "clsl";
  const documentSelector = [
    { language: "clsl", scheme: "file" },
    { language: "clsl", scheme: "untitled" },
    { language: "rust", scheme: "file" },
  ];
  const options = { documentSelector, middleware: { executeCommand } };
  client = new LanguageClient("clsl", "clsl", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(
      `"${command} lsp" did not start. Install the clsl command, or set clsl.path to where it is.`,
    );
  }
}

// The server's commands are about a place. From the palette, that is the cursor.
function executeCommand(command: string, given: unknown[], next: ExecuteCommandSignature): unknown {
  const editor = window.activeTextEditor;
  if (given.length > 0 || !editor || !client) return next(command, given);
  const convert = client.code2ProtocolConverter;
  return next(command, [
    convert.asTextDocumentPositionParams(editor.document, editor.selection.active),
  ]);
}
