package dev.weft.shop;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.resources.LoopResources;

/** The suppliers, on loopback. The product's name says how they behave. */
final class TestSuppliers implements AutoCloseable {
    /** The topics of the calls that the shop gave up on. */
    final BlockingQueue<String> abandoned = new LinkedBlockingQueue<>();

    final BlockingQueue<String> shipments = new LinkedBlockingQueue<>();
    final CountDownLatch hanging = new CountDownLatch(1);

    private final AtomicInteger crowd;
    private final Sinks.Empty<Void> everyoneIsIn = Sinks.empty();

    /** Its own, since the shop ends the shared ones when it closes. */
    private final LoopResources loops = LoopResources.create("suppliers", 1, true);

    private final DisposableServer server;

    /** Calls about the product "crowd" are answered only once this many have arrived. */
    TestSuppliers(int crowd) {
        this.crowd = new AtomicInteger(crowd);
        server = HttpServer.create()
                .runOn(loops)
                .host("127.0.0.1")
                .route(routes -> routes.get("/{topic}/{product}", this::answer)
                        .post("/ship/{product}", (request, response) -> {
                            shipments.add(request.param("product"));
                            return response.send();
                        }))
                .bindNow();
    }

    String address() {
        return "http://127.0.0.1:" + server.port();
    }

    private Publisher<Void> answer(HttpServerRequest request, HttpServerResponse response) {
        String topic = request.param("topic");
        String product = request.param("product");
        if (product.equals("crowd")) {
            if (crowd.decrementAndGet() == 0) {
                everyoneIsIn.tryEmitEmpty().orThrow();
            }
            String traceId = request.requestHeaders().get("traceparent").split("-", -1)[1];
            return response.sendString(
                    everyoneIsIn.asMono().thenReturn(request.requestHeaders().get("X-User") + " " + traceId));
        }
        if (product.equals("slow-" + topic)) {
            return Mono.never();
        }
        if (product.equals("hanging")) {
            hanging.countDown();
            return Mono.<Void>never().doOnCancel(() -> abandoned.add(topic));
        }
        return product.equals("broken")
                ? response.status(500).send()
                : response.sendString(Mono.just(topic.equals("price") ? "250" : topic));
    }

    @Override
    public void close() {
        server.disposeNow();
        loops.dispose();
    }
}
