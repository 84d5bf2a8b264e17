// The worker. Its first message is the compiler's module, and each later one is a request.

import { Instance } from "./instance.ts";
import type { Reply, Request } from "./protocol.ts";

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const instance = new Instance(module);
  self.onmessage = async ({ data: request }: MessageEvent<Request>) => {
    const reply: Reply = await instance.answer(request).then(
      (answer) => ({ answer }),
      (error: Error) => ({ failure: error.message }),
    );
    self.postMessage(reply);
  };
};
