import { Progress, Text } from "@mantine/core";
import { CircleSlash } from "lucide-react";
import { Section } from "@/ui/Section";
import { Empty } from "@/ui/states";
import { type Counted, isUnfinished, progressOf } from "./work";

export function NotDone({ kind, work }: { kind: string; work: Counted }) {
  const { state, error } = work;
  const { label, share, words: done } = progressOf(work);
  if (!isUnfinished(work)) {
    return (
      <Empty
        icon={<CircleSlash />}
        title={state === "failed" ? `This ${kind} failed` : `This ${kind} was cancelled`}
      >
        {error} It stopped after {done}, and has no results.
      </Empty>
    );
  }
  return (
    <Section
      title={state === "queued" ? "Waiting for a worker" : "Running"}
      description="The results appear here when it ends. It goes on if you leave this page."
    >
      <Progress size="lg" aria-label={label} value={100 * share} />
      <Text size="sm">
        {done} done{share === 1 && ". The results are being put together."}
      </Text>
    </Section>
  );
}
