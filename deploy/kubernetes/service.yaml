apiVersion: v1
kind: Service
metadata:
  name: knightwalk
spec:
  selector: { app.kubernetes.io/name: knightwalk }
  ports:
    - { name: http, port: 80, targetPort: http }
