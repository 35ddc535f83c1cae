FROM python:3.11-slim

RUN useradd --create-home --uid 1000 user && install -d -o user -m 700 /home/user/data
USER 1000
WORKDIR /home/user/app
ENV PATH=/home/user/venv/bin:$PATH PIP_NO_CACHE_DIR=1 UV_NO_CACHE=1 PYTHONUNBUFFERED=1

COPY --chown=1000 requirements.txt ./
COPY --chown=1000 scripts/install-torch.sh scripts/
RUN python -m venv /home/user/venv && sh scripts/install-torch.sh /home/user/venv/bin/python && pip install -r requirements.txt

COPY --chown=1000 . .
# Loading the detector and the search encoder once puts their models into the image.
RUN python -c "import inspector, inspector.retrieval.encoder as search; inspector.Shield(); search.load_encoder()"

ENV INSPECTOR_HOSTED=1
EXPOSE 7860
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:7860/', timeout=20)"]
CMD ["python", "app.py"]
