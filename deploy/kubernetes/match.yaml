# One tournament in four shards, and their merge. A shard that is restarted resumes from its file.
# `SHARDS` must equal `completions`. Each shard may give a bot one game at a time.
apiVersion: v1
kind: ConfigMap
metadata:
  name: outflank-match
data:
  SHARDS: "4"
  MATCH: level:3 level:4 level:5 --games 400 --seed 9f86d081884c7d659a2feaa0c55ad015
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
  name: outflank-match-shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: OnFailure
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
              shard=$JOB_COMPLETION_INDEX
              outflank match $MATCH --shard "$shard/$SHARDS" --out "shard-$shard.ndjson"
              touch "shard-$shard.done"
          envFrom:
            - configMapRef: {name: outflank-match}
          resources:
            limits: {cpu: "1", memory: 512Mi}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: outflank-match}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: outflank-match-merge
spec:
  template:
    spec:
      restartPolicy: OnFailure
      securityContext: {runAsNonRoot: true}
      containers:
        - name: merge
          image: outflank:latest
          imagePullPolicy: IfNotPresent
          workingDir: /results
          command: [sh, -efc]
          args:
            - |
              for shard in $(seq 0 "$(expr "$SHARDS" - 1)"); do
                until [ -e "shard-$shard.done" ]; do sleep 5; done
                files="$files shard-$shard.ndjson"
              done
              outflank match $MATCH --out all.ndjson --csv standings.csv --finished $files
          envFrom:
            - configMapRef: {name: outflank-match}
          resources:
            limits: {cpu: "1", memory: 512Mi}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: outflank-match}
