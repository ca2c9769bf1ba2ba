import { Button, Container, Group } from "@mantine/core";
import {
  Brain,
  FlaskConical,
  FolderX,
  Layers,
  Microscope,
  Play,
  ScrollText,
  Settings,
  Users,
} from "lucide-react";
import { Suspense } from "react";
import { Link, Outlet, useParams } from "react-router";
import { useProject } from "@/api/access";
import { Problem } from "@/api/client";
import { LinkTabs } from "@/ui/LinkTabs";
import { Page } from "@/ui/Page";
import { Empty, Failure, Waiting } from "@/ui/states";
import { describeAccess } from "./members/roles";
import { RoleBadge } from "./parts";

const TRAIL = [{ label: "Projects", to: "/" }];
const TABS = [
  { to: "experiments", label: "Experiments", icon: <FlaskConical /> },
  { to: "runs", label: "Runs", icon: <Play /> },
  { to: "batches", label: "Batches", icon: <Layers /> },
  { to: "studies", label: "Studies", icon: <Microscope /> },
  { to: "models", label: "Models", icon: <Brain /> },
  { to: "members", label: "Members", icon: <Users /> },
  { to: "audit", label: "Audit trail", icon: <ScrollText /> },
  { to: "settings", label: "Settings", icon: <Settings /> },
];

export function ProjectPage() {
  const { data: project, error, refetch } = useProject(useParams().projectId as string);
  // A link that was cut short has no valid id, and is refused with 422.
  if (error instanceof Problem && [404, 422].includes(error.status)) return <NoSuchProject />;
  if (!project) {
    return (
      <Container size="lg" py="lg">
        {error ? <Failure error={error} retry={refetch} /> : <Waiting />}
      </Container>
    );
  }
  return (
    <Page
      key={project.id}
      title={project.name}
      trail={TRAIL}
      description={
        <Group gap="xs">
          <RoleBadge of={project} />
          {describeAccess(project)}
        </Group>
      }
    >
      <LinkTabs label="Parts of the project" tabs={TABS} />
      <Suspense fallback={<Waiting />}>
        <Outlet context={project} />
      </Suspense>
    </Page>
  );
}

function NoSuchProject() {
  return (
    <Page title="Project not found" trail={TRAIL}>
      <Empty
        icon={<FolderX />}
        title="This is not one of your projects"
        action={
          <Button component={Link} to="/">
            Go to your projects
          </Button>
        }
      >
        It may have been deleted, or you may not be a member. Check the link, or ask one of its
        leads to add the address that you sign in with.
      </Empty>
    </Page>
  );
}
