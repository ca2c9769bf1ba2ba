import { useEffect } from "react";
import { useLocation, useNavigate } from "react-router";
import { useSession } from "@/accounts/session";
import { useDraft } from "@/editor/context";
import { useLive, useLiveSession } from "./context";

/**
 * Opens the run that the address names, and names the open run in the address. The link of the
 * Live tab names none, so the browser tab remembers its last. Returns the way back to no run.
 */
export function useAddress(): () => void {
  const [session, navigate, { search }] = [useLiveSession(), useNavigate(), useLocation()];
  const shelf = `live/${useSession().data?.id}/`;
  const memory = shelf + useDraft(({ saved }) => saved.id);
  const liveId = useLive(({ run }) => run?.live_id);
  const experimentId = useLive(({ subject }) => subject?.experiment_id);
  const isLost = useLive(({ lost }) => lost !== undefined);

  useEffect(() => session.leave, [session]);

  useEffect(() => {
    const [asked, last] = [new URLSearchParams(search), sessionStorage.getItem(memory)];
    const [run_id, live_id] = [asked.get("from"), asked.get("live")];
    if (run_id) {
      session.open({ type: "continue", run_id, step: Number(asked.get("step")), replaces: last });
    } else if (live_id) {
      if (live_id !== session.state.getState().run?.live_id)
        session.open({ type: "attach", live_id });
    } else if (last) {
      navigate(`?live=${last}`, { replace: true });
    } else {
      session.leave();
    }
  }, [search, memory, session, navigate]);

  useEffect(() => {
    // Coming back must not take the run from whoever has it now.
    if (isLost) sessionStorage.removeItem(memory);
    else if (liveId) {
      sessionStorage.setItem(shelf + experimentId, liveId);
      navigate(`/experiments/${experimentId}/live?live=${liveId}`, { replace: true });
    }
  }, [liveId, experimentId, isLost, shelf, memory, navigate]);

  return () => {
    sessionStorage.removeItem(memory);
    session.leave();
    navigate({ search: "" }, { replace: true });
  };
}
