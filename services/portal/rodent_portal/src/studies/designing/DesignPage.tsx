import { Button, Grid, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { useSession } from "@/accounts/session";
import { whyNot } from "@/api/access";
import { api, http, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { usePlaces } from "@/batches/submitting/places";
import { UnsavedEdits } from "@/batches/submitting/SubmissionFields";
import { useRequest } from "@/batches/submitting/useSubmission";
import { useDraft, useEditor } from "@/editor/context";
import { EXPERIMENT } from "@/editor/saving/versions";
import { Report } from "@/runs/results/parts";
import { GuardedButton } from "@/ui/guarded";
import { Section } from "@/ui/Section";
import { Failure, Loaded } from "@/ui/states";
import { Check, useCheck } from "./Check";
import { designOf, firstDesign, formOf, isForGroups, type StudyForm, withPlaces } from "./form";
import { About, Groups, Power, Variation } from "./sections";

export function DesignPage() {
  const from = useSearchParams()[0].get("from");
  const version = useDraft((draft) => draft.saved.version);
  return (
    <Report key={`${from} ${version}`}>{from ? <FromStudy id={from} /> : <Designer />}</Report>
  );
}

function FromStudy({ id: study_id }: { id: string }) {
  const study = api.useQuery("get", "/api/v1/studies/{study_id}", {
    params: { path: { study_id } },
  });
  return <Loaded query={study}>{(earlier) => <Designer earlier={earlier} />}</Loaded>;
}

/** The tab keeps the form, so that a visit to Set-up or a reload loses nothing. */
function useForm(earlier?: Api["Study"]) {
  const { project } = useEditor();
  const { id, document } = useDraft((draft) => draft.saved);
  const all = usePlaces();
  const places = useMemo(() => all.filter(isForGroups), [all]);
  const shelf = ["study", useSession().data?.id, id, earlier?.id].join(" ");
  const [form, setForm] = useState(() => {
    const kept = sessionStorage.getItem(shelf);
    if (kept) return withPlaces(JSON.parse(kept), places);
    const treats = !!document.treatment.effect && !whyNot(project, "treatment");
    return formOf(earlier?.design ?? firstDesign(treats), places);
  });
  const [first] = useState(form);
  useEffect(() => {
    if (form !== first) sessionStorage.setItem(shelf, JSON.stringify(form));
  }, [shelf, form, first]);
  return {
    form,
    places,
    change: (part: Partial<StudyForm>) => setForm((now) => ({ ...now, ...part })),
    forget: () => sessionStorage.removeItem(shelf),
  };
}

function Designer({ earlier }: { earlier?: Api["Study"] }) {
  const [{ project, reference }, navigate, request] = [useEditor(), useNavigate(), useRequest()];
  const { id, version } = useDraft((draft) => draft.saved);
  const { places, forget, ...fields } = useForm(earlier);
  const { design, fault } = useMemo(() => {
    try {
      return { design: designOf(fields.form, reference.study_schema) };
    } catch (fault) {
      return { fault };
    }
  }, [fields.form, reference]);
  const { query, hasErrors } = useCheck(design);
  const leave = (to: string) => {
    forget();
    return navigate(to);
  };
  const submit = useMutation({
    mutationFn: (design: Api["NewStudy"]["design"]) =>
      replyOf(http.POST(`${EXPERIMENT}/studies`, request({ version, design }))),
    onSuccess: (study) => leave(`/studies/${study.id}`),
  });

  function queue(form: HTMLElement | null) {
    // A field of the editor keeps its last sound value, which is not what the screen shows.
    const refused = form?.querySelector<HTMLElement>("[aria-invalid=true]");
    if (refused) refused.focus();
    else if (design) submit.mutate(design);
  }

  return (
    <Grid role="form" aria-label="New study">
      <Grid.Col span={{ base: 12, md: 8 }}>
        <Stack>
          <About {...fields} />
          <Groups {...fields} places={places} />
          <Variation {...fields} />
          <Power {...fields} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 4 }}>
        <Stack pos="sticky" top={20}>
          <Section
            title="What will be run"
            description={`Version ${version}, as it was saved${earlier ? `. The design began as that of “${earlier.name}”` : ""}.`}
          >
            <UnsavedEdits />
            <Check query={query} fault={fault} />
            {!hasErrors && <Failure error={submit.error} />}
            <Group justify="flex-end" gap="xs">
              <Button variant="default" onClick={() => leave(`/experiments/${id}/studies`)}>
                Discard
              </Button>
              <GuardedButton
                loading={submit.isPending}
                whyNot={
                  whyNot(project, "researcher") ??
                  ((!design || hasErrors) && "Mend the errors first.")
                }
                onClick={({ currentTarget }) => queue(currentTarget.closest("[role=form]"))}
              >
                Queue the study
              </GuardedButton>
            </Group>
          </Section>
        </Stack>
      </Grid.Col>
    </Grid>
  );
}
