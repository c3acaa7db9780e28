# What every job's pod has. kustomization.yaml merges it into each.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # Service links would set variables such as MYSQL_PORT.
      enableServiceLinks: false
      # Longer than worker.shutdown_grace.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: configuration, configMap: {name: reckon}}
        - {name: scratch, emptyDir: {sizeLimit: 20Gi}}
        - {name: tmp, emptyDir: {}}
      containers:
        - name: reckon
          image: reckon
          envFrom: [{secretRef: {name: reckon}}]
          volumeMounts:
            - {name: configuration, mountPath: /etc/reckon, readOnly: true}
            - {name: scratch, mountPath: /var/lib/reckon}
            - {name: tmp, mountPath: /tmp}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1536Mi}
