apiVersion: 1
providers:
  - name: medgist
    type: file
    options:
      path: /etc/grafana/dashboards
