package dev.weft.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Dispatchers;
import dev.weft.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class's tests on each transport that works here, and fails them for a leaked buffer or an unclaimed failure. */
@ParameterizedClass
@MethodSource("dev.weft.net.Transport#available")
@Blocking
public abstract class OnEachTransport {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int LOOPS = 2;

    @Parameter
    protected Transport transport;

    final BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
    final Scope scope = Scope.open(Dispatchers.cpu(), failures::add);
    Network network;

    @BeforeEach
    void openNetwork() {
        Leaks.watch();
        network = Network.open(transport, LOOPS, host -> List.of(LOOPBACK));
    }

    @AfterEach
    void closeNetwork() {
        scope.close();
        scope.join();
        network.close();
        assertThat(failures).isEmpty();
    }

    @AfterParameterizedClassInvocation
    static void findLeaks() throws InterruptedException {
        assertThat(Leaks.find()).isEmpty();
    }

    HttpServer.Builder http() {
        return HttpServer.builder().network(network).onFailure((request, failure) -> failures.add(failure));
    }

    HttpServer serve(HttpHandler handler) throws IOException {
        return http().start(scope, handler);
    }

    /** Connects and sends while the loops are held, so that a server's idle time cannot pass first, however short. */
    RawClient sendAhead(HttpServer server, String text) throws IOException, InterruptedException {
        CountDownLatch held = new CountDownLatch(LOOPS);
        CompletableFuture<Void> sent = new CompletableFuture<>();
        for (int i = 0; i < LOOPS; i++) {
            network.dispatcher().execute(() -> {
                held.countDown();
                sent.join();
            });
        }
        try {
            held.await();
            return new RawClient(server.port()).send(text);
        } finally {
            sent.complete(null);
        }
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new Random(count).nextBytes(bytes);
        return bytes;
    }

    /** For what the kernel or a loop does in its own time. The test's timeout bounds it. */
    static void eventually(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(2);
        }
    }

    /** Waits until a count has started and then stood still, and returns it. */
    static long whenStalled(AtomicLong count) throws InterruptedException {
        long before;
        do {
            before = count.get();
            Thread.sleep(150);
        } while (before == 0 || count.get() != before);
        return before;
    }
}
