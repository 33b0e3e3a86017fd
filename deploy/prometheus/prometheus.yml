global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # Workers count in Redis, and any gateway exports those counts. Workers are not scraped.
  - job_name: medgist
    static_configs:
      - targets: ["gateway:8000"]
