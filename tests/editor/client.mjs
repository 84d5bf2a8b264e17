// Speaks the language server protocol to rust-analyzer, about one file.

import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';

export class Editor {
  #server;
  #uri;
  #text = '';
  #version = 0;
  #requests = 0;
  #answers = new Map();
  #loaded;

  // Starts `command` on the crate in `folder`, and waits until it has built the macro.
  static async open(command, folder, file, text, settings) {
    const editor = new Editor();
    editor.#uri = pathToFileURL(file).href;
    editor.#start(command, folder);
    const loaded = new Promise((resolve) => (editor.#loaded = resolve));
    await editor.#request('initialize', {
      processId: process.pid,
      rootUri: pathToFileURL(folder).href,
      initializationOptions: settings,
      capabilities: { textDocument: { diagnostic: {} }, experimental: { serverStatusNotification: true } },
    });
    editor.#send({ method: 'initialized', params: {} });
    const status = await loaded;
    if (status.health !== 'ok') throw new Error(`rust-analyzer says: ${status.message}`);
    const textDocument = { uri: editor.#uri, languageId: 'rust', version: 0, text };
    editor.#send({ method: 'textDocument/didOpen', params: { textDocument } });
    editor.#text = text;
    return editor;
  }

  // Changes the text without saving it.
  type(text) {
    this.#text = text;
    const textDocument = { uri: this.#uri, version: ++this.#version };
    this.#send({ method: 'textDocument/didChange', params: { textDocument, contentChanges: [{ text }] } });
  }

  // Each error's message, and the rest of the line from where it starts.
  async errors() {
    const { items } = await this.#request('textDocument/diagnostic', { textDocument: { uri: this.#uri } });
    const shown = ({ message, range }) => ({ message, at: this.#from(range.start) });
    return items.filter(({ severity }) => severity === 1).map(shown);
  }

  // The names that are offered just after `before`.
  async completions(before) {
    const { items } = (await this.#request('textDocument/completion', this.#after(before))) ?? { items: [] };
    return items.map(({ label, filterText }) => filterText ?? label);
  }

  // The rest of the line that defines the name just after `before`.
  async definition(before) {
    const [{ range }] = await this.#request('textDocument/definition', this.#after(before));
    return this.#from(range.start);
  }

  async close() {
    await this.#request('shutdown');
    this.#server.removeAllListeners('exit');
    this.#send({ method: 'exit' });
  }

  #after(before) {
    const start = this.#text.indexOf(before);
    if (start < 0) throw new Error(`the text does not hold ${before}`);
    const lines = this.#text.slice(0, start + before.length).split('\n');
    return { textDocument: { uri: this.#uri }, position: { line: lines.length - 1, character: lines.at(-1).length } };
  }

  #from({ line, character }) {
    return this.#text.split('\n')[line].slice(character);
  }

  #start(command, folder) {
    const env = { RA_LOG: 'error', ...process.env };
    this.#server = spawn(command, { cwd: folder, env, stdio: ['pipe', 'pipe', 'inherit'] });
    this.#server.on('exit', (code) => {
      throw new Error(`rust-analyzer exited with ${code}`);
    });
    let unread = Buffer.alloc(0);
    this.#server.stdout.on('data', (bytes) => {
      unread = Buffer.concat([unread, bytes]);
      for (let gap; (gap = unread.indexOf('\r\n\r\n')) >= 0; ) {
        const end = gap + 4 + Number(/Content-Length: (\d+)/.exec(unread.subarray(0, gap))[1]);
        if (unread.length < end) break;
        this.#receive(JSON.parse(unread.subarray(gap + 4, end)));
        unread = unread.subarray(end);
      }
    });
  }

  #receive(message) {
    if (message.method === 'experimental/serverStatus' && message.params.quiescent) this.#loaded(message.params);
    else if (message.method === undefined) this.#answers.get(message.id)(message);
    else if (message.id !== undefined) this.#send({ id: message.id, result: null });
  }

  #send(message) {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    this.#server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  async #request(method, params) {
    const id = ++this.#requests;
    const { result, error } = await new Promise((resolve) => {
      this.#answers.set(id, resolve);
      this.#send({ id, method, params });
    });
    // The server drops a request that a change overtakes.
    if (error?.code === -32801 || error?.code === -32802) return this.#request(method, params);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
}
