import { Checkbox, Group, Text, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { Play } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useDraft, useEditor } from "@/editor/context";
import { hasUnsavedEdits } from "@/editor/draft";
import { Conflict } from "@/editor/saving/Conflict";
import { SaveAsNew } from "@/editor/saving/SaveAsNew";
import { useIsUnsaved, useSave, useWhyNotStore } from "@/editor/saving/useSave";
import { formatSeconds } from "@/ui/clock";
import { GuardedButton } from "@/ui/guarded";
import { notifyFailed } from "@/ui/notify";
import { useLive, useLiveSession } from "./context";

const faultIn = (typed: string) => !/^\d*$/.test(typed) && "Use digits only.";
/** As a bigint, since a seed may have 63 bits. It is written as any other number is. */
const wholeNumber = (typed: string) => (typed ? (BigInt(typed) as unknown as number) : null);

/** What holds for the next run only, as it was typed. */
export const useStartOptions = () => useSetState({ seed: "", steps: "", paused: false });

interface StartProps {
  options: ReturnType<typeof useStartOptions>;
  /** Leaves only the button. */
  bare?: boolean;
}

/** Starts the version that is on the screen. */
export function StartControls({ options: [{ seed, steps, paused }, set], bare }: StartProps) {
  const [{ draft }, session] = [useEditor(), useLiveSession()];
  const usual = useDraft(({ document }) => document.simulation);
  const [dialog, setDialog] = useState<"conflict" | "copy">();
  const save = useSave(() => setDialog("conflict"));
  const isUnsaved = useIsUnsaved();
  const isOpening = useLive(({ opening, lost }) => opening !== undefined && !lost);
  const isFaulty = faultIn(seed) || faultIn(steps);
  const whyNot = useWhyNotStore() ?? (isFaulty && "Mend the seed or the length first.");

  function start() {
    const now = draft.getState();
    if (hasUnsavedEdits(now)) return; // a conflict, or edits made while saving
    const { id: experiment_id, version } = now.saved;
    const own = { seed: wholeNumber(seed), steps: wholeNumber(steps), paused };
    session.open({ type: "start", experiment_id, version, ...own });
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    if (isUnsaved) save.mutate("", { onSuccess: start, onError: notifyFailed });
    else start();
  }

  return (
    <form onSubmit={submit}>
      <Group gap="sm">
        <GuardedButton
          type="submit"
          size="xs"
          leftSection={<Play />}
          whyNot={whyNot}
          loading={save.isPending || isOpening}
        >
          {isUnsaved ? "Save and start" : "Start"}
        </GuardedButton>
        {!bare && (
          <>
            <Count label="Seed" usual={usual.seed} typed={seed} onType={(seed) => set({ seed })} />
            <Count
              label="Steps"
              usual={usual.steps}
              typed={steps}
              onType={(steps) => set({ steps })}
            />
            <Checkbox
              size="xs"
              label="Begin paused"
              checked={paused}
              onChange={(event) => set({ paused: event.target.checked })}
            />
            <Text size="xs" c="dimmed">
              {whyNot ||
                `${formatSeconds(Number(steps || usual.steps) * usual.dt)} of simulated time`}
            </Text>
          </>
        )}
      </Group>
      {dialog === "conflict" && (
        <Conflict
          // The combined version is not started, since the user has not seen it yet.
          onCombined={() => save.mutate("", { onError: notifyFailed })}
          onSaveAsNew={() => setDialog("copy")}
          onClose={() => setDialog(undefined)}
        />
      )}
      {dialog === "copy" && <SaveAsNew onClose={() => setDialog(undefined)} />}
    </form>
  );
}

interface CountProps {
  label: string;
  usual: number;
  typed: string;
  onType: (typed: string) => void;
}

function Count({ label, usual, typed, onType }: CountProps) {
  return (
    <TextInput
      aria-label={label}
      title="For this run only. Empty, it keeps the experiment's own."
      size="xs"
      w={140}
      inputMode="numeric"
      maxLength={19}
      leftSection={
        <Text size="xs" c="dimmed">
          {label}
        </Text>
      }
      leftSectionWidth={50}
      leftSectionPointerEvents="none"
      placeholder={String(usual)}
      value={typed}
      error={faultIn(typed)}
      onChange={(event) => onType(event.target.value.trim())}
    />
  );
}
