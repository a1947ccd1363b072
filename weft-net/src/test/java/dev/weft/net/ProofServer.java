package dev.weft.net;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Weft;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** The server of {@link ProofTest}, in a JVM of its own so that its heap and descriptors can be counted. */
final class ProofServer {
    static final int BLOCK = 1 << 16;

    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicInteger leaks = new AtomicInteger();
    private final AtomicInteger blocksMade = new AtomicInteger();
    private final Path file;
    private HttpServer server;

    private ProofServer(Path file) {
        this.file = file;
    }

    /** Prints its port, and serves until its input ends. */
    public static void main(String[] args) throws IOException {
        if (Boolean.parseBoolean(args[1])) {
            Leaks.watch();
        }
        ProofServer proof = new ProofServer(Path.of(args[0]));
        Weft.run(scope -> {
            proof.server = HttpServer.builder()
                    .idleTimeout(Duration.ofHours(1))
                    .onFailure((request, failure) -> proof.failures.incrementAndGet())
                    .start(scope, proof::route);
            System.out.println(proof.server.port());
            Weft.blocking(() -> System.in.read());
            scope.cancel();
        });
    }

    @Suspends
    private Response route(Request request) throws InterruptedException {
        return switch (request.path()) {
            case "/blocks" -> Response.ok().stream("a/b", blocks(Long.parseLong(request.parameter("count"))));
            case "/file" -> Response.ok().file("a/b", file);
            case "/upload" -> Response.ok().text(request.text());
            case "/hang" -> {
                Weft.sleep(Duration.ofDays(1));
                yield Response.ok();
            }
            case "/usage" -> Response.ok().text(Weft.blocking(this::usage));
            default -> Response.ok().text("Hello");
        };
    }

    /** Each block is a new array, filled with its number. */
    private Source<byte[]> blocks(long count) {
        return Source.of(out -> {
            for (long i = 0; i < count; i++) {
                byte[] block = new byte[BLOCK];
                Arrays.fill(block, (byte) i);
                blocksMade.incrementAndGet();
                out.yield(block);
            }
        });
    }

    private String usage() throws InterruptedException {
        leaks.addAndGet(Leaks.find().size());
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        return heap
                + " "
                + ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT)
                        .metric()
                        .usedDirectMemory()
                + " "
                + ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                        .getOpenFileDescriptorCount()
                + " " + Weft.dump().tasks().size()
                + " " + server.connections()
                + " " + leaks
                + " " + failures
                + " " + blocksMade;
    }
}
