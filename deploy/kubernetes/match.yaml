# One Swiss in four shards. They play a stage at a time, and then wait for each other, since its results decide
# the next one's pairings. Shard 0 then merges the results. A shard that is restarted resumes from its files.
# It needs Kubernetes 1.29 or later.
# `SHARDS` must equal `completions` and `parallelism`. `STAGES` is the tournament's: 1 for a round robin or a gauntlet.
# Each shard may give a bot one game at a time.
apiVersion: v1
kind: ConfigMap
metadata:
  name: outflank-match
data:
  SHARDS: "4"
  STAGES: "3"
  MATCH: >-
    level:0 level:1 level:2 level:3 level:4 level:5 level:6 level:7
    --format swiss --stages 3 --games 40 --seed 9f86d081884c7d659a2feaa0c55ad015
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: outflank-match
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: outflank-match
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # Each shard has tries of its own. One that has used them fails the Job, which ends those that wait for it.
  backoffLimitPerIndex: 3
  maxFailedIndexes: 0
  podFailurePolicy:
    rules:
      # An eviction is no fault of the shard's.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget}]
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true}
      initContainers:
        # Kubernetes does not apply `fsGroup` to most ReadWriteMany volumes. One that squashes root must be
        # writable already, and is left as it is.
        - name: own-results
          image: outflank:latest
          imagePullPolicy: IfNotPresent
          command: [sh, -c, "chown 65532:65532 /results || true"]
          securityContext:
            runAsNonRoot: false
            runAsUser: 0
            capabilities: {drop: [ALL], add: [CHOWN]}
          volumeMounts:
            - {name: results, mountPath: /results}
      containers:
        - name: shard
          image: outflank:latest
          imagePullPolicy: IfNotPresent
          workingDir: /results
          command: [sh, -efc]
          args:
            - |
              # Process 1 gets only the signals that it traps, and passes none on by itself.
              trap 'set +e; kill "$!"; wait "$!"; exit 143' TERM
              run() { "$@" & wait "$!"; }

              shard=$JOB_COMPLETION_INDEX
              for stage in $(seq "$STAGES"); do
                own=stage-$stage-shard-$shard
                [ -e "$own.done" ] || run outflank match $MATCH --shard "$shard/$SHARDS" --out "$own.ndjson" $finished
                touch "$own.done"

                # Each file holds the earlier stages' games too.
                finished=--finished
                for other in $(seq 0 "$(expr "$SHARDS" - 1)"); do
                  until [ -e "stage-$stage-shard-$other.done" ]; do run sleep 1; done
                  finished="$finished stage-$stage-shard-$other.ndjson"
                done
              done

              if [ "$shard" = 0 ]; then
                run outflank match $MATCH --out all.ndjson $finished
                run outflank report all.ndjson --csv standings.csv --html site
              fi
          envFrom:
            - configMapRef: {name: outflank-match}
          resources:
            limits: {cpu: "1", memory: 512Mi}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: outflank-match}
