import { Button, Group, Radio, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { whyNot } from "@/api/access";
import { http, replyOf } from "@/api/client";
import { GuardedButton } from "@/ui/guarded";
import { Failure } from "@/ui/states";
import { useEditor } from "../../context";
import { Note } from "../sections/parts";
import { Attribution } from "./Attribution";
import { SuggestionsDialog } from "./SuggestionsDialog";

export function WeatherSearch() {
  const { project } = useEditor();
  const [name, setName] = useState("");
  const [chosen, setChosen] = useState("0");
  const [time, setTime] = useState(() => `${new Date().toLocaleDateString("sv")}T12:00`);
  const [offset, setOffset] = useState("");
  const [reviewing, setReviewing] = useState(false);
  const search = useMutation({
    mutationFn: () =>
      replyOf(http.GET("/api/v1/weather/places", { params: { query: { name: name.trim() } } })),
    onSuccess: () => setChosen("0"),
  });
  const place = search.data?.items[Number(chosen)];
  return (
    <>
      <Note>
        Get suggestions for light, sound and odour from the weather at a place and time. The
        experiment is not sent to the weather's provider.
      </Note>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          search.mutate();
        }}
      >
        <Group gap="xs" align="end" wrap="nowrap">
          <TextInput
            size="xs"
            flex={1}
            label="Place"
            required
            withAsterisk={false}
            minLength={2}
            maxLength={100}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          <Button type="submit" size="xs" variant="default" loading={search.isPending}>
            Search
          </Button>
        </Group>
      </form>
      <Failure error={search.error} />
      {search.data?.items.length === 0 && <Note>No place has that name.</Note>}
      {search.data && place && (
        <>
          <Radio.Group size="xs" label="Places found" value={chosen} onChange={setChosen}>
            <Stack gap={6} mt={4}>
              {search.data.items.map(({ name, latitude, longitude }, index) => (
                <Radio
                  key={`${name} ${latitude} ${longitude}`}
                  value={String(index)}
                  label={name}
                />
              ))}
            </Stack>
          </Radio.Group>
          <Attribution credit={search.data.attribution} />
        </>
      )}
      <Group gap="xs" wrap="nowrap">
        <TextInput
          size="xs"
          flex={1}
          type="datetime-local"
          label="Local time there"
          value={time}
          onChange={(event) => setTime(event.target.value)}
        />
        <TextInput
          size="xs"
          w={84}
          label="UTC offset"
          placeholder="Automatic"
          title="Needed only for an hour that the clocks repeat. Write it as +01:00."
          value={offset}
          onChange={(event) => setOffset(event.target.value)}
        />
      </Group>
      <GuardedButton
        size="xs"
        mr="auto"
        whyNot={
          whyNot(project, "researcher") ??
          (!(place && time) && "Find a place and choose a time first.")
        }
        onClick={() => setReviewing(true)}
      >
        Review suggestions
      </GuardedButton>
      {reviewing && place && (
        <SuggestionsDialog
          place={place}
          time={time + offset.trim()}
          onClose={() => setReviewing(false)}
        />
      )}
    </>
  );
}
