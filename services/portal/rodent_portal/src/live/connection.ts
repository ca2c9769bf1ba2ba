import { refreshSession } from "@/accounts/session";
import { Problem, useSignInExpired } from "@/api/client";
import { parseJson } from "@/api/json";
import type { Api } from "@/api/types";

export type Opening = Api["Start"] | Api["Continue"] | Api["Attach"];
export type Change = Omit<Api["Change"], "controller"> & {
  controller?: Partial<Api["Controller"]>;
};
export type Command =
  Exclude<Api["Command"], Opening | Api["Intervene"]> | { type: "change"; change: Change };

export interface Listener {
  onNotice: (notice: Api["Notice"]) => void;
  onAttached: (isAttached: boolean) => void;
  /** It will not try again. */
  onLost: (problem: Problem) => void;
}

interface Waiting {
  command: Command & { id: string };
  resolve: () => void;
  reject: (problem: Problem) => void;
}

const [TOO_LONG, ACCESS_ENDED, TAKEN_OVER] = [1009, 4403, 4409];
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [250, 5000];
const NO_ANSWER = "Live runs are not answering. Check the connection, and try again.";

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * Opens a live run, and attaches to it again whenever the socket drops. Commands go one at a time,
 * since the service knows a repeated one only if it was the last.
 */
export function connect(opening: Opening, listener: Listener) {
  const queue: Waiting[] = [];
  let attach = opening.type === "attach" ? opening : undefined;
  let socket: WebSocket;
  let [openingId, isAttached, isClosed, failures] = ["", false, false, 0];
  let stopWaiting = () => {};

  const write = (command: object) => socket.send(JSON.stringify({ ...command, schema_version: 1 }));
  const writeNext = () => isAttached && queue[0] && write(queue[0].command);

  function dial() {
    stopWaiting();
    openingId = newId();
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/live`);
    socket.onopen = () => write({ ...(attach ?? opening), id: openingId });
    socket.onmessage = ({ data }) => hear(parseJson(data));
    socket.onclose = dropped;
  }

  function hear(notice: Api["Notice"]) {
    if (notice.type === "frame")
      attach = { type: "attach", live_id: notice.live_id, seen_step: notice.step };
    listener.onNotice(notice);
    if (notice.type === "field" || !notice.reply_to) return;
    const problem = notice.type === "error" && new Problem(notice.code, notice.detail);
    if (notice.reply_to === openingId) {
      if (problem) return giveUp(problem);
      [isAttached, failures] = [true, 0];
      listener.onAttached(true);
    } else if (notice.reply_to === queue[0]?.command.id) {
      const answered = queue.shift() as Waiting;
      if (problem) answered.reject(problem);
      else answered.resolve();
    }
    writeNext();
  }

  async function dropped({ code, reason }: CloseEvent) {
    isAttached = false;
    listener.onAttached(false);
    if (code === TAKEN_OVER) return giveUp(new Problem("taken-over", reason));
    if (code === TOO_LONG) queue.shift()?.reject(new Problem("too-large", "That was too long."));
    // A browser does not tell why a handshake was refused, so ask whether the sign-in stands.
    await refreshSession().catch(() => {});
    if (isClosed) return;
    // A second `start` or `continue` could begin a second run.
    if (!attach) return giveUp(new Problem("unavailable", reason || NO_ANSWER));
    if (useSignInExpired.getState()) {
      stopWaiting = useSignInExpired.subscribe((isExpired) => isExpired || dial());
    } else if (code === ACCESS_ENDED) {
      giveUp(new Problem("access-ended", reason));
    } else {
      const timer = setTimeout(dial, Math.min(FIRST_WAIT_MS * 2 ** failures++, LONGEST_WAIT_MS));
      stopWaiting = () => clearTimeout(timer);
    }
  }

  function giveUp(problem: Problem) {
    // The run is gone because `end` was carried out, and only the reply was lost.
    if (problem.code === "not-found" && queue[0]?.command.type === "end") queue.shift()?.resolve();
    for (const waiting of queue.splice(0)) waiting.reject(problem);
    close();
    listener.onLost(problem);
  }

  function close() {
    [isClosed, isAttached] = [true, false];
    stopWaiting();
    socket.onmessage = socket.onclose = null;
    socket.onopen = () => socket.close();
    if (socket.readyState === WebSocket.OPEN) socket.close();
  }

  dial();
  return {
    close,
    /** Settles once the command is answered, on this socket or a later one. */
    send: (command: Command) =>
      new Promise<void>((resolve, reject) => {
        if (isClosed) return reject(new Problem("no-live-run", "The live run is not connected."));
        if (queue.push({ command: { ...command, id: newId() }, resolve, reject }) === 1)
          writeNext();
      }),
  };
}
