import { Group, Paper, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { whyNot } from "@/api/access";
import { http, refresh } from "@/api/client";
import { DeleteByName } from "@/ui/dialogs";
import { GuardedButton } from "@/ui/guarded";
import { inProject, useExit, useOpenProject } from "../context";
import { NameDialog } from "../parts";
import { Quotas } from "./Quotas";

const ROUTE = "/api/v1/projects/{project_id}";
const LOST = "Its experiments, runs, batches, models and audit trail go with it, for every member.";

export function SettingsTab() {
  const project = useOpenProject();
  const exit = useExit();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = () => setDialog(undefined);
  const { params } = inProject(project);
  const rename = (name: string) =>
    http.PATCH(ROUTE, { params, body: { name } }).then(() => refresh("/api/v1/projects"));
  const remove = (confirm: string) =>
    http.DELETE(ROUTE, { params: { ...params, query: { confirm } } }).then(exit);
  return (
    <>
      <Section
        title="Name"
        text={project.name}
        action={
          <GuardedButton
            variant="default"
            whyNot={whyNot(project, "lead")}
            onClick={() => setDialog("rename")}
          >
            Rename
          </GuardedButton>
        }
      />
      <Section
        title="Quotas"
        text="What the project uses. Whoever operates this deployment sets the limits."
      >
        <Quotas project={project} />
      </Section>
      <Section
        title="Delete the project"
        text={LOST}
        action={
          <GuardedButton
            color="red"
            variant="light"
            whyNot={whyNot(project, "lead")}
            onClick={() => setDialog("delete")}
          >
            Delete
          </GuardedButton>
        }
      />
      {dialog === "rename" && (
        <NameDialog
          title="Rename this project"
          action="Rename the project"
          suggested={project.name}
          onSubmit={rename}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <DeleteByName kind="project" name={project.name} onDelete={remove} onClose={close}>
          {LOST}
        </DeleteByName>
      )}
    </>
  );
}

interface SectionProps {
  title: string;
  text: string;
  action?: ReactNode;
  children?: ReactNode;
}

function Section({ title, text, action, children }: SectionProps) {
  return (
    <Paper component="section" p="md">
      <Stack>
        <Group justify="space-between">
          <Stack gap={2} flex="1 1 240px">
            <Title order={2} size="h3">
              {title}
            </Title>
            <Text size="sm" c="dimmed" style={{ overflowWrap: "anywhere" }}>
              {text}
            </Text>
          </Stack>
          {action}
        </Group>
        {children}
      </Stack>
    </Paper>
  );
}
