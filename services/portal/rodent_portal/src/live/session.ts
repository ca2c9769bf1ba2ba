import { dequal } from "dequal";
import { createStore } from "zustand";
import { type Problem, refresh } from "@/api/client";
import type { Api, Document } from "@/api/types";
import { notifyFailed } from "@/ui/notify";
import { eventsOf, type RunEvent } from "@/workspace/events";
import { atTheStart, type Feed } from "@/workspace/feed";
import { type Command, connect, type Opening } from "./connection";
import { emptyTrail, extended } from "./trail";

/** What a frame says that seldom changes, so that React can draw it. */
export type Run = Pick<
  Api["Frame"],
  | "live_id"
  | "ended"
  | "steps"
  | "running"
  | "speed"
  | "profile"
  | "model"
  | "warning"
  | "saved_run_id"
> & { hasBegun: boolean; isOver: boolean };

export interface LiveState {
  /** How the run was asked for; undefined while there is none. */
  opening?: Opening;
  link?: "attached" | "dropped";
  /** Why the connection has been given up. */
  lost?: Problem;
  subject?: Api["Subject"];
  run?: Run;
  events: RunEvent[];
  /** Why the run paused by itself. */
  failure?: string;
  map?: Api["FieldMap"];
  /** After attaching, any intervention is taken to be unsaved. */
  mayLoseInterventions: boolean;
}

const NO_RUN: LiveState = { events: [], mayLoseInterventions: false };

/** The live run of a page, if it has one. Each frame goes to `feed`, and what is new in it to `state`. */
export function createSession(document: Document) {
  const feed: Feed = createStore(() => atTheStart(document));
  const state = createStore(() => NO_RUN);
  let connection: ReturnType<typeof connect> | undefined;

  function show(frame: Api["Frame"]) {
    const now = state.getState();
    const { live_id, ended, steps, running, speed, profile, model, warning, saved_run_id } = frame;
    const run: Run = {
      ...{ live_id, ended, steps, running, speed, profile, model, warning, saved_run_id },
      hasBegun: frame.step > 0,
      isOver: ended || frame.step >= steps,
    };
    const trail = extended(
      frame.from_start ? emptyTrail() : feed.getState().trail,
      frame.trail,
      frame.jumped,
    );
    feed.setState({ moment: frame, trail });
    if (frame.subject && !dequal(frame.subject, now.subject))
      state.setState({ subject: frame.subject });
    if (!dequal(run, now.run)) state.setState({ run });
    if (frame.from_start || frame.events.length > 0) {
      const events = eventsOf(frame);
      const areInherited = !now.run && now.opening?.type === "continue";
      const areKnown = areInherited || (frame.from_start && now.run);
      state.setState({
        events: now.events.slice(0, frame.events_before).concat(events),
        mayLoseInterventions:
          now.mayLoseInterventions ||
          (!areKnown && events.some(({ origin }) => origin === "intervention")),
      });
    }
  }

  function leave() {
    connection?.close();
    connection = undefined;
    state.setState(NO_RUN, true);
  }

  function open(opening: Opening) {
    leave();
    state.setState({ opening });
    connection = connect(opening, {
      onNotice(notice) {
        if (notice.type === "frame") show(notice);
        else if (notice.type === "field") state.setState({ map: notice });
        else if (notice.code === "run-failed") state.setState({ failure: notice.detail });
      },
      onAttached: (isAttached) => state.setState({ link: isAttached ? "attached" : "dropped" }),
      onLost(lost) {
        state.setState({ lost });
        if (lost.code === "access-ended") refresh("/api/v1/projects/{project_id}");
      },
    });
  }

  async function send(command: Command) {
    const { type } = command;
    const triesAgain = type === "change" ? command.change.controller : RETRIES.includes(type);
    if (triesAgain) state.setState({ failure: undefined });
    await connection?.send(command);
    if (type === "change" || type === "save" || type === "reset")
      state.setState({ mayLoseInterventions: type === "change" });
  }

  /** Send a command, and tell the user if it is refused. A lost run has a notice of its own. */
  function ask(command: Command) {
    send(command).catch((error) => state.getState().lost || notifyFailed(error));
  }

  return { feed, state, open, leave, send, ask };
}

const RETRIES: Command["type"][] = ["resume", "step", "reset"];

export type Session = ReturnType<typeof createSession>;
