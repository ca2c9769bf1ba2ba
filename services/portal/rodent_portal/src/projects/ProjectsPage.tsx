import { Box, Button, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { FlaskConical, PencilRuler, Plus } from "lucide-react";
import { Link } from "react-router";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { Picture } from "@/plan/Picture";
import { formatTime } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Paged, paging } from "@/ui/PagedTable";
import { Empty } from "@/ui/states";
import classes from "./Cards.module.css";
import { Detail, RoleBadge } from "./parts";
import { NewProjectDialog } from "./starting/NewProjectDialog";
import { useTemplates } from "./starting/start";

export function ProjectsPage() {
  const query = api.useInfiniteQuery("get", "/api/v1/projects", {}, paging);
  const templates = useTemplates().data?.items;
  const [creating, { open, close }] = useDisclosure();
  const welcome = (
    <Empty
      icon={<FlaskConical />}
      title="Welcome to Rodent Lab"
      action={
        <Button variant="light" onClick={open}>
          Start your first project
        </Button>
      }
    >
      A project holds a team's experiments, and the results of simulating them. Start from a classic
      arena, or draw your own. Projects that others share with you appear here too.
    </Empty>
  );
  return (
    <Page
      title="Projects"
      actions={
        <Button leftSection={<Plus />} onClick={open}>
          New project
        </Button>
      }
    >
      <Paged query={query} empty={welcome}>
        {(projects) => (
          <SimpleGrid cols={{ base: 1, xs: 2, sm: 3, md: 4 }}>
            {projects.map((project) => (
              <ProjectCard
                key={project.id}
                project={project}
                template={templates?.find(({ name }) => name === project.template)}
              />
            ))}
          </SimpleGrid>
        )}
      </Paged>
      {creating && <NewProjectDialog onClose={close} />}
    </Page>
  );
}

interface ProjectCardProps {
  project: Api["Project"];
  template: Api["Template"] | undefined;
}

function ProjectCard({ project, template }: ProjectCardProps) {
  return (
    <Link to={`/projects/${project.id}`} className={`${classes.card} mantine-focus-auto`}>
      <Box className={classes.picture} h={150} aria-hidden>
        {template && <Picture document={template.document} label={template.title} />}
        {!project.template && <PencilRuler />}
      </Box>
      <Stack p="sm" gap={6} flex={1} justify="space-between">
        <Text fw={600} size="sm" lineClamp={2} style={{ overflowWrap: "anywhere" }}>
          {project.name}
        </Text>
        <Group justify="space-between" gap="xs">
          <Detail>{formatTime(project.created_at)}</Detail>
          <RoleBadge of={project} />
        </Group>
      </Stack>
    </Link>
  );
}
