apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: knightwalk
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: knightwalk }
