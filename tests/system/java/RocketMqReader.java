import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.StaticSessionCredentialsProvider;
import org.apache.rocketmq.client.apis.consumer.FilterExpression;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumerBuilder;
import org.apache.rocketmq.client.java.exception.NotFoundException;

/** Reads a topic with the official RocketMQ 5 client. */
public final class RocketMqReader {
  public static void main(String[] arguments) throws Exception {
    Commands.serve(words -> read(words[0], words[1], words[2], words[3], words[4], Integer.parseInt(words[5])));
  }

  // After a restart the proxy can be asked before the name server knows the topic, and remembers that miss for 20 s.
  private static SimpleConsumer onceRouted(SimpleConsumerBuilder builder) throws Exception {
    for (var deadline = Instant.now().plusSeconds(90); ; Thread.sleep(500)) {
      try {
        return builder.build();
      } catch (IllegalStateException failure) {
        var causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause);
        if (causes.noneMatch(NotFoundException.class::isInstance) || Instant.now().isAfter(deadline)) throw failure;
      }
    }
  }

  private static void read(String endpoint, String accessKey, String secretKey, String topic, String group, int count)
      throws Exception {
    var configuration = ClientConfiguration.newBuilder()
        .setEndpoints(endpoint)
        .enableSsl(false)
        .setRequestTimeout(Duration.ofSeconds(60));
    if (!accessKey.isEmpty()) {
      configuration.setCredentialProvider(new StaticSessionCredentialsProvider(accessKey, secretKey));
    }
    var builder = ClientServiceProvider.loadService().newSimpleConsumerBuilder()
        .setClientConfiguration(configuration.build())
        .setConsumerGroup(group)
        .setSubscriptionExpressions(Map.of(topic, FilterExpression.SUB_ALL))
        .setAwaitDuration(Duration.ofSeconds(10));
    try (var consumer = onceRouted(builder)) {
      for (int left = count; left > 0; ) {
        // The group is used once, so nothing needs acknowledging.
        var messages = consumer.receive(Math.min(left, 32), Duration.ofHours(1));
        if (messages.isEmpty()) throw new IllegalStateException(left + " stored messages were not delivered");
        for (var message : messages) {
          byte[] body = new byte[message.getBody().remaining()];
          message.getBody().get(body);
          Commands.row(String.join(" ", message.getKeys()), message.getTag().orElse(null),
              message.getProperties().get("attempt_id"), body);
        }
        left -= messages.size();
      }
    }
  }
}
