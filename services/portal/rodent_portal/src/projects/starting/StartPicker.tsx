import { Box, FileInput, Group, NumberInput, Radio, SimpleGrid, Stack, Text } from "@mantine/core";
import { FileUp, SquareDashed } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Picture } from "@/plan/Picture";
import { Failure, Waiting } from "@/ui/states";
import classes from "../Cards.module.css";
import { BLANK, FILE, type Start, useTemplates } from "./start";

interface StartPickerProps {
  start: Start;
  onChange: (start: Start) => void;
  withImport?: boolean;
}

export function StartPicker({ start, onChange, withImport }: StartPickerProps) {
  const { data, error, refetch, isPending } = useTemplates();
  const forgetFile = useRef<() => void>(null);
  const change = (part: Partial<Start>) => onChange({ ...start, ...part });
  const choices: Choice[] = [
    { name: BLANK, title: "Blank floor", notes: "Draw your own arena.", picture: <SquareDashed /> },
    ...(data?.items ?? []).map((template) => ({
      ...template,
      picture: <Picture document={template.document} label={template.title} />,
    })),
    ...(withImport ? [IMPORT] : []),
  ];
  return (
    <Stack gap="sm">
      <Radio.Group
        label="Start from"
        value={start.choice}
        onChange={(choice) => change({ choice })}
      >
        <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="xs" mt={4}>
          {choices.map((choice) => (
            <ChoiceCard key={choice.name} {...choice} chosen={choice.name === start.choice} />
          ))}
        </SimpleGrid>
      </Radio.Group>
      {isPending && <Waiting />}
      <Failure error={error} retry={refetch} />
      <Box mih={64}>
        {start.choice === BLANK && (
          <Group grow maw={360}>
            <Side label="Width" value={start.width} onChange={(width) => change({ width })} />
            <Side label="Depth" value={start.depth} onChange={(depth) => change({ depth })} />
          </Group>
        )}
        {start.choice === FILE && (
          <FileInput
            label="Experiment file"
            placeholder="Choose a JSON file"
            accept=".json,application/json"
            leftSection={<FileUp />}
            value={start.file}
            resetRef={forgetFile}
            onChange={(file) => {
              change({ file });
              // Otherwise the browser ignores the same file when it is chosen again, corrected.
              forgetFile.current?.();
            }}
          />
        )}
        <Text size="sm">{data?.items.find(({ name }) => name === start.choice)?.notes}</Text>
      </Box>
    </Stack>
  );
}

interface Choice {
  name: string;
  title: string;
  notes: string;
  picture: ReactNode;
}

const IMPORT: Choice = {
  name: FILE,
  title: "Import a file",
  notes: "An experiment that was saved as JSON.",
  picture: <FileUp />,
};

function ChoiceCard({ name, title, notes, picture, chosen }: Choice & { chosen: boolean }) {
  return (
    <Radio.Card
      value={name}
      className={classes.card}
      aria-label={title}
      aria-description={notes}
      tabIndex={chosen ? 0 : -1}
    >
      <Box className={classes.picture} h={104} aria-hidden>
        {picture}
      </Box>
      <Stack p="xs" gap={2}>
        <Group gap={6} wrap="nowrap">
          <Radio.Indicator size="xs" />
          <Text size="sm" fw={600}>
            {title}
          </Text>
        </Group>
        <Text size="xs" c="dimmed" lineClamp={2}>
          {notes}
        </Text>
      </Stack>
    </Radio.Card>
  );
}

interface SideProps {
  label: string;
  value: number | string;
  onChange: (value: number | string) => void;
}

function Side({ label, ...input }: SideProps) {
  return (
    <NumberInput
      label={`${label} (cm)`}
      required
      withAsterisk={false}
      allowNegative={false}
      hideControls
      {...input}
    />
  );
}
