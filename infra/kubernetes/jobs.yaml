# Makes the daily schedules match the configuration.
apiVersion: batch/v1
kind: Job
metadata: {name: reckon-schedules}
spec:
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: reckon
          args: [--config, /etc/reckon/reckon.toml, schedules, sync]
---
# Set its days, and `suspend` to false. A pod that is started again joins the backfill where it is.
apiVersion: batch/v1
kind: Job
metadata: {name: reckon-backfill}
spec:
  suspend: true
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: reckon
          args: [--config, /etc/reckon/reckon.toml, backfill, --no-worker,
                 --channel, wechat, --from, "2026-08-18", --to, "2026-08-19"]
