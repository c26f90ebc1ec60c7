// Starts `graft lsp` for .graft files.
const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async (context) => {
  const command = workspace.getConfiguration("graft").get("path");
  const watcher = workspace.createFileSystemWatcher("**/*.graft");
  context.subscriptions.push(watcher);
  client = new LanguageClient(
    "graft",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "graft" }], synchronize: { fileEvents: watcher } },
  );
  try {
    await client.start();
  } catch {
    client = undefined;
    window.showWarningMessage(
      `Cannot run "${command} lsp". Put graft on the PATH, or name it in the setting graft.path.`,
    );
  }
};

exports.deactivate = () => client?.stop();
