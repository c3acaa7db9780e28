import apache.rocketmq.v2.MQDomain;
import apache.rocketmq.v2.MQService;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.rocketmq.client.consumer.DefaultMQPullConsumer;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.topic.TopicValidator;
import org.apache.rocketmq.namesrv.NamesrvStartup;
import org.apache.rocketmq.proxy.ProxyStartup;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;

/** RocketMQ's name server, broker and proxy, and the administration client. */
public final class RocketMqNode {
  private static String nameServer;
  private static String broker;
  private static DefaultMQAdminExt admin;

  public static void main(String[] arguments) throws Exception {
    Commands.serve(words -> {
      switch (words[0]) {
        case "start" -> start(words[1], words[2]);
        case "create_topic" -> createTopic(words[1], words[2]);
        case "create_group" -> createGroup(words[1]);
        case "configure" -> configure(words[1], words[2]);
        case "count" -> count(words[1]);
        case "abandoned" -> abandoned(words[1]);
        case "write_descriptors" -> writeDescriptors(Path.of(words[1]));
        default -> throw new IllegalArgumentException(words[0]);
      }
    });
  }

  private static void start(String nameServerAddress, String brokerAddress) throws Exception {
    nameServer = nameServerAddress;
    broker = brokerAddress;
    NamesrvStartup.main0(new String[] {"-c", "namesrv.conf"});
    ProxyStartup.main(new String[] {"-pm", "local", "-n", nameServer, "-bc", "broker.conf", "-pc", "proxy.json"});
    admin = new DefaultMQAdminExt(60_000);
    admin.setNamesrvAddr(nameServer);
    admin.start();
  }

  private static void createTopic(String topic, String messageType) throws Exception {
    var configuration = new TopicConfig(topic, 4, 4);
    configuration.setAttributes(Map.of("+message.type", messageType));
    admin.createAndUpdateTopicConfig(broker, configuration);
    // The name server learns of it a little later, and the proxy would remember a miss for 20 s.
    while (!isRouted(topic)) Thread.sleep(20);
  }

  private static boolean isRouted(String topic) throws Exception {
    return admin.fetchAllTopicList().getTopicList().contains(topic);
  }

  private static void createGroup(String group) throws Exception {
    var configuration = new SubscriptionGroupConfig();
    configuration.setGroupName(group);
    admin.createAndUpdateSubscriptionGroupConfig(broker, configuration);
  }

  private static void configure(String name, String value) throws Exception {
    var properties = new Properties();
    properties.put(name, value);
    admin.updateBrokerConfig(broker, properties);
  }

  private static void count(String topic) throws Exception {
    var queues = admin.examineTopicStats(broker, topic).getOffsetTable().values();
    Commands.row(queues.stream().mapToLong(queue -> queue.getMaxOffset()).sum());
  }

  // The gRPC service does not serve system topics, so this takes the older client.
  @SuppressWarnings("deprecation")
  private static void abandoned(String topic) throws Exception {
    String graveyard = TopicValidator.RMQ_SYS_TRANS_CHECK_MAX_TIME_TOPIC;
    // The broker makes that topic when it first needs it.
    if (!isRouted(graveyard)) return;
    createGroup("abandoned");
    var consumer = new DefaultMQPullConsumer("abandoned");
    consumer.setNamesrvAddr(nameServer);
    consumer.start();
    try {
      for (MessageQueue queue : consumer.fetchSubscribeMessageQueues(graveyard)) {
        for (long offset = 0, end = consumer.maxOffset(queue); offset < end; ) {
          var batch = consumer.pull(queue, "*", offset, 32);
          for (var message : batch.getMsgFoundList()) {
            if (!topic.equals(message.getProperty(MessageConst.PROPERTY_REAL_TOPIC))) continue;
            Commands.row(message.getKeys(), message.getTags(), message.getProperty("attempt_id"), message.getBody());
          }
          offset = batch.getNextBeginOffset();
        }
      }
    } finally {
      consumer.shutdown();
    }
  }

  private static void writeDescriptors(Path file) throws Exception {
    var files = FileDescriptorSet.newBuilder();
    files.addFile(MQDomain.getDescriptor().toProto()).addFile(MQService.getDescriptor().toProto());
    Files.write(file, files.build().toByteArray());
  }
}
