import { Button } from "@mantine/core";
import { Compass, TriangleAlert } from "lucide-react";
import { Link } from "react-router";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";

export function NotFound() {
  return (
    <Page title="Not found">
      <Empty
        icon={<Compass />}
        title="There is no page at this address"
        action={
          <Button component={Link} to="/">
            Go to your projects
          </Button>
        }
      >
        Check the link, or find what you need from its project.
      </Empty>
    </Page>
  );
}

export function Crashed() {
  return (
    <Page title="Something went wrong">
      <Empty
        icon={<TriangleAlert />}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        The connection may have dropped, or the portal was updated. Unsaved edits are kept in this
        browser.
      </Empty>
    </Page>
  );
}
