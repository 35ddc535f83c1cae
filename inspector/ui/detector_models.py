"""The Detector tab's training, and its comparison of two detectors."""

from inspector.detect import DETECTORS
from inspector.service import releases, scoring, training
from inspector.service.deployment import Action
from inspector.service.detectors import adopted_model
from inspector.service.session import Session
from inspector.ui.detector_scores import Count, example
from inspector.ui.panel import Json, job_state


def trained(session: Session) -> Json:
    listed = [
        {"name": model.name, "time": model.time, "here": model.in_workspace, "forgotten": forgotten, "used": used}
        | model.report
        for model, forgotten, used in training.listed_models(session)
    ]
    return job_state(session.jobs[training.TRAIN]) | {
        "models": listed,
        "plugins": list(DETECTORS.plugins),
        "releases": [release.name for release in releases.listed(session.workspace)],
        "detector": session.detector.in_use,
        "model": folder.name if (folder := session.detector.model_in_use) else "",
        "adopted": bool(adopted_model(session.workspace, "default")),
    }


def comparison(session: Session, most: Count = 25) -> Json:
    state = job_state(session.jobs[scoring.COMPARE])
    if not (done := scoring.compared(session)):
        return state
    messages, sides = done
    listed = [
        {
            "name": side.name,
            "headline": side.headline,
            "count": len(side.only),
            "shown": list(map(example, side.only[:most])),
        }
        for side in sides
    ]
    return state | {"sides": listed, "messages": messages}


_TRAINING: list[Action] = [training.train, training.adopt, training.discard, training.analyse_again]
HANDLERS: list[Action] = [trained, *_TRAINING, scoring.compare, comparison]
