# Create the secret first; see docs/operations.md. Leave autoscaling.yaml out on a cluster without KEDA.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: medgist
resources:
  - redis.yaml
  - worker.yaml
  - gateway.yaml
  - autoscaling.yaml
images:
  - name: medgist
    newName: medgist  # where you pushed the image
    newTag: latest
