# kubectl apply --kustomize infra/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [workers.yaml, jobs.yaml]
configMapGenerator:
  - {name: reckon, files: [reckon.toml]}
patches:
  - {path: pod.yaml, target: {kind: Deployment}}
  - {path: pod.yaml, target: {kind: Job}}
  - {path: probes.yaml, target: {kind: Deployment}}
images:
  - {name: reckon, newName: reckon, newTag: latest}
