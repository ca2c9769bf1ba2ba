import { Text } from "@mantine/core";
import { useState } from "react";
import { FormDialog } from "@/ui/dialogs";
import { notifyFailed } from "@/ui/notify";
import { useRunKeys } from "@/workspace/useRunKeys";
import { useLive, useLiveSession, useWhyNotSteer } from "./context";

type Loss = "reset" | "end";
export type Steering = Record<
  "toggle" | "step" | Loss,
  { whyNot: string | undefined; onClick: () => void }
>;

/** What the run's buttons and keys do, and the question that comes before a loss. */
export function useSteering(onEnded: () => void) {
  const [session, whyNot] = [useLiveSession(), useWhyNotSteer()];
  const run = useLive(({ run }) => run);
  const [asked, setAsked] = useState<Loss>();

  async function carryOut(type: Loss) {
    await session.send({ type });
    if (type === "end") onEnded();
  }

  const carefully = (type: Loss) => ({
    whyNot,
    onClick() {
      if (session.state.getState().mayLoseInterventions) setAsked(type);
      else carryOut(type).catch(notifyFailed);
    },
  });
  const whyOver = run?.ended
    ? "A trigger has ended the run."
    : "The run has reached its last step.";
  const onwards = (type: "pause" | "resume" | "step") => ({
    whyNot: whyNot ?? (run?.isOver ? whyOver : undefined),
    onClick: () => session.ask({ type }),
  });
  const steering: Steering = {
    toggle: onwards(run?.running ? "pause" : "resume"),
    step: onwards("step"),
    reset: carefully("reset"),
    end: carefully("end"),
  };

  const key = (name: keyof Steering) => () => steering[name].whyNot ?? steering[name].onClick();
  useRunKeys({ toggle: key("toggle"), forward: key("step"), restart: key("reset") });

  const verb = asked === "end" ? "End" : "Reset";
  const question = asked && (
    <FormDialog
      title={`${verb} this run?`}
      action={`${verb} the run`}
      danger
      onSubmit={() => carryOut(asked)}
      onClose={() => setAsked(undefined)}
    >
      <Text size="sm">
        Any change to doors, sources or the controller that is not in a saved run will be lost. To
        keep them, cancel and save the run first.
      </Text>
    </FormDialog>
  );
  return { steering, question };
}
