# Your backend keeps every signal, and spanloop gets a copy of the traces.
# Set BACKEND_ENDPOINT to your backend's OTLP/HTTP address, and start spanloop with:
#   spanloop serve --http 14318 --no-grpc
receivers:
  otlp:
    # Requests of up to 64 MiB, as spanloop takes. The defaults of 4 and 20 MiB refuse a batch of long prompts.
    protocols:
      grpc:
        endpoint: localhost:4317
        max_recv_msg_size_mib: 64
      http:
        endpoint: localhost:4318
        max_request_body_size: 67108864

processors:
  # It answers the agents at once, so a full queue for spanloop never makes them send to your backend twice.
  batch:
    send_batch_size: 512
    send_batch_max_size: 512

exporters:
  otlp_http/backend:
    endpoint: ${env:BACKEND_ENDPOINT}
  otlp_http/spanloop:
    endpoint: http://127.0.0.1:14318
    retry_on_failure:
      max_elapsed_time: 0 # Never give up. The default drops a batch after five minutes.
    sending_queue:
      sizer: bytes
      queue_size: 268435456 # 256 MiB

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [batch]
      exporters: [otlp_http/backend]
    # A pipeline of its own: sampling added to the one above would cut the parent chains that spanloop judges.
    traces/spanloop:
      receivers: [otlp]
      processors: [batch]
      exporters: [otlp_http/spanloop]
    metrics:
      receivers: [otlp]
      processors: [batch]
      exporters: [otlp_http/backend]
    logs:
      receivers: [otlp]
      processors: [batch]
      exporters: [otlp_http/backend]
