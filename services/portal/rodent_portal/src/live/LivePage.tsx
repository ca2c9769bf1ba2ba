import { Accordion, Divider, Group, Stack } from "@mantine/core";
import { useState } from "react";
import { useEditor } from "@/editor/context";
import { Regions } from "@/editor/setup/sections/arena";
import { Readings } from "@/workspace/Readings";
import { Workspace } from "@/workspace/Workspace";
import { ControllerChoice } from "./ControllerChoice";
import { Controls, Transport } from "./Controls";
import { LiveContext, useLive, useLiveSession } from "./context";
import { EventsSoFar } from "./EventsSoFar";
import { Notices, RunFacts } from "./Notices";
import { StartControls, useStartOptions } from "./StartControls";
import { Doors, Switches } from "./Switches";
import { createSession } from "./session";
import { Unfinished } from "./Unfinished";
import { useAddress } from "./useAddress";
import { useShownDocument, useShownField } from "./useShown";
import { useSteering } from "./useSteering";

export function LivePage() {
  const { draft } = useEditor();
  const [session] = useState(() => createSession(draft.getState().saved.document));
  return (
    <LiveContext value={session}>
      <Live />
    </LiveContext>
  );
}

function Live() {
  const { feed } = useLiveSession();
  const [leave, document] = [useAddress(), useShownDocument()];
  const hasRun = useLive(({ run }) => run !== undefined);
  const options = useStartOptions();
  const { steering, question } = useSteering(leave);
  return (
    <>
      <Workspace
        document={document}
        feed={feed}
        {...useShownField(document)}
        essentials={
          <Stack gap={6}>
            <Notices onLeave={leave} />
            {hasRun ? (
              <Group gap="sm" justify="center">
                <Transport steering={steering} />
                <Doors document={document} />
              </Group>
            ) : (
              <StartControls options={options} bare />
            )}
          </Stack>
        }
        controls={
          <Stack px="md" py="xs" gap="xs">
            <Notices onLeave={leave} />
            {hasRun ? <Controls steering={steering} /> : <StartControls options={options} />}
          </Stack>
        }
        panel={
          <>
            <Stack p="md">
              {hasRun ? (
                <>
                  <RunFacts />
                  <Readings document={document} feed={feed} />
                  <Divider />
                  <Switches document={document} />
                  <ControllerChoice />
                  <Divider />
                  <EventsSoFar document={document} />
                </>
              ) : (
                <Unfinished />
              )}
            </Stack>
            <Divider />
            <Appearance />
          </>
        }
      />
      {question}
    </>
  );
}

function Appearance() {
  return (
    <Accordion order={2}>
      <Accordion.Item value="appearance">
        <Accordion.Control styles={{ label: { fontWeight: 600, fontSize: "0.95rem" } }}>
          Appearance
        </Accordion.Control>
        <Accordion.Panel>
          <Stack gap="xs">
            <Regions />
          </Stack>
        </Accordion.Panel>
      </Accordion.Item>
    </Accordion>
  );
}
