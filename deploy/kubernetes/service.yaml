# The service, scaled by its use of processors. Set `image` to where you pushed yours.
# The replicas share one token, so make that first:
#   kubectl create secret generic outflank --from-literal=token="$(openssl rand -hex 32)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: outflank
spec:
  selector:
    matchLabels: {app: outflank}
  template:
    metadata:
      labels: {app: outflank}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise add OUTFLANK_* variables of its own, named after the Service.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      containers:
        - name: outflank
          image: outflank:latest
          imagePullPolicy: IfNotPresent
          env:
            - name: OUTFLANK_TOKEN
              valueFrom:
                secretKeyRef: {name: outflank, key: token}
          ports:
            - {name: http, containerPort: 8080}
          resources:
            # The server fits its search slots to both limits, and its requests to the memory.
            requests: {cpu: "2", memory: 512Mi}
            limits: {cpu: "2", memory: 512Mi}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          lifecycle:
            # Requests still arrive until the pod has left the Service's endpoints.
            preStop:
              exec:
                command: [sleep, "5"]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            runAsNonRoot: true
---
apiVersion: v1
kind: Service
metadata:
  name: outflank
spec:
  selector: {app: outflank}
  ports:
    - {port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: outflank
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: outflank}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
