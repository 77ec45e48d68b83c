# Agents send to the Collector, which batches, queues and retries in front of spanloop.
# The Collector takes the usual ports, so start spanloop beside it with:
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

exporters:
  otlp_http/spanloop:
    endpoint: http://127.0.0.1:14318
    retry_on_failure:
      max_elapsed_time: 0 # Never give up. The default drops a batch after five minutes.
    sending_queue:
      sizer: bytes
      queue_size: 268435456 # 256 MiB
      # Batched here, because a batch processor would accept spans that a full queue then drops.
      batch:
        sizer: bytes
        min_size: 1048576 # 1 MiB, or what came in 200 ms
        max_size: 33554432 # 32 MiB

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [otlp_http/spanloop]
