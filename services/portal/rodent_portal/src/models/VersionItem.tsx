import { Accordion, Button, Code, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Download, Trash2 } from "lucide-react";
import { whyNot } from "@/api/access";
import { http } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { counted, formatTime } from "@/ui/format";
import { GuardedButton } from "@/ui/guarded";
import { Snippet } from "@/ui/Snippet";
import { authorOf, type Fact, Facts, NOT_GIVEN, runningFacts, type Version } from "./facts";

const ORIGINS = { api: "the REST API", python: "Python", portal: "the portal" };

interface VersionItemProps {
  project: Api["Project"];
  version: Version;
  isOnly: boolean;
  onDeleted: () => Promise<void>;
}

export function VersionItem({ project, version, isOnly, onDeleted }: VersionItemProps) {
  const [deleting, { open, close }] = useDisclosure();
  const { model_id, number } = version;
  const remove = () =>
    http
      .DELETE("/api/v1/models/{model_id}/versions/{number}", {
        params: { path: { model_id, number } },
      })
      .then(onDeleted);
  return (
    <Accordion.Item
      value={version.id}
      bg="var(--mantine-color-body)"
      bd="1px solid var(--border)"
      style={{ transition: "none" }}
    >
      <Accordion.Control>
        <Text span size="sm" fw={600} mr="sm">
          Version {number}
        </Text>{" "}
        <Text span size="sm" c="dimmed">
          {authorOf(version)}, {formatTime(version.created_at)}
        </Text>
      </Accordion.Control>
      <Accordion.Panel>
        <Stack>
          <Facts facts={[...runningFacts(version), ...history(version)]} />
          <Facts facts={longFacts(version)} columns={1} />
          <Snippet label="Use it from Python" text={python(version)} />
          <Group gap="xs">
            <FileLink version={version} part="onnx" label="Download the ONNX file" />
            {version.weights_sha256 && (
              <FileLink version={version} part="weights" label="Download the weights" />
            )}
            <GuardedButton
              variant="default"
              ml="auto"
              leftSection={<Trash2 />}
              whyNot={whyNot(project, "lead")}
              onClick={open}
            >
              Delete version {number}
            </GuardedButton>
          </Group>
        </Stack>
      </Accordion.Panel>
      {deleting && (
        <FormDialog
          title={`Delete version ${number}?`}
          action="Delete the version"
          danger
          onSubmit={remove}
          onClose={close}
        >
          <Text size="sm">
            {isOnly && "It is the only version, so the model goes too. "}
            It is refused if a run or a batch has used it. This cannot be undone.
          </Text>
        </FormDialog>
      )}
    </Accordion.Item>
  );
}

function FileLink({ version, part, label }: { version: Version; part: string; label: string }) {
  return (
    <Button
      component="a"
      href={`/api/v1/models/${version.model_id}/versions/${version.number}/${part}`}
      download
      variant="default"
      leftSection={<Download />}
    >
      {label}
    </Button>
  );
}

const history = ({ training, ...version }: Version): Fact[] => [
  ["Framework", version.framework || NOT_GIVEN],
  [
    "Training",
    training
      ? `${counted(training.episodes, "episode")}, ${counted(training.steps, "step")}`
      : NOT_GIVEN,
  ],
  [
    "Uploaded",
    `From ${ORIGINS[version.uploaded_from]}, to library ${version.library_version} and engine ${version.engine_version}`,
  ],
];

function longFacts(version: Version): Fact[] {
  const checksum = (name: string, sum?: string | null): Fact => [
    `SHA-256 of ${name}`,
    sum && <Code>{sum}</Code>,
  ];
  const facts: Fact[] = [
    ["Notes", version.notes],
    checksum("the ONNX file", version.sha256),
    checksum("the weights", version.weights_sha256),
    checksum("the experiment that it was trained in", version.training?.document_sha256),
  ];
  return facts.filter(([, value]) => value);
}

/** A JSON string is also a Python one, whatever the name holds. */
const python = ({ project_id, name, number }: Version) => `import rodent

client = rodent.login("${location.origin}", token="TOKEN")  # make one in Settings
project = client.project("${project_id}")
version = project.model(${JSON.stringify(name)}).version(${number})
run = rodent.experiment("open_field").run(steps=600, model=version)`;
