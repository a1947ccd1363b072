package dev.weft.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Channel;
import dev.weft.Task;
import dev.weft.Weft;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Listening, accepting and connecting. */
@Blocking
class NetworkTest extends OnEachTransport {
    @Test
    void functionsPassedToTheJdkSuspendOnALoop() throws Exception {
        Listener listener = network.listen(0);
        scope.launch(() -> listener.serve(10, failures::add, connection -> {
            Channel<String> lines = Channel.rendezvous();
            Weft.scope(inner -> {
                inner.launch(() -> List.of("a", "b").forEach(lines::send));
                connection.write(Stream.of(1, 2).map(n -> n + lines.receive()).toList() + "\n");
            });
        }));
        try (Connection client = network.connect("localhost", listener.port())) {
            assertThat(client.readLine()).isEqualTo("[1a, 2b]");
        }
    }

    @Test
    void handlerStaysOnItsLoopAndOutlivesAnothersFailure() throws Exception {
        Listener listener = network.listen(0);
        assertThat(listener.address().getAddress().isLoopbackAddress()).isTrue();
        scope.launch(() -> listener.serve(10, failures::add, connection -> {
            Thread loop = Thread.currentThread();
            Integer.parseInt(connection.readLine());
            connection.write(loop.getName() + " " + (Thread.currentThread() == loop));
        }));
        try (Connection bad = network.connect("localhost", listener.port());
                Connection good = network.connect("localhost", listener.port())) {
            bad.write("one\n");
            assertThat(bad.read()).isNull();
            assertThat(failures.take()).isInstanceOf(NumberFormatException.class);
            good.write("1\n");
            assertThat(good.readLine())
                    .startsWith("weft-net-" + transport.name().toLowerCase(Locale.ROOT))
                    .endsWith("true");
        }
    }

    @Test
    void serveClosesConnectionsPastItsLimitAndEverythingOnCancellation() throws IOException {
        Listener listener = network.listen(0);
        Task<?> server = scope.launch(() -> listener.serve(1, failures::add, connection -> {
            connection.write("hello\n");
            connection.read();
        }));
        try (Connection first = network.connect("localhost", listener.port())) {
            assertThat(first.readLine()).isEqualTo("hello");
            try (Connection second = network.connect("localhost", listener.port())) {
                assertThat(second.read()).isNull();
            }
            server.cancel();
            server.join();
            assertThat(first.read()).isNull();
        }
        assertThatThrownBy(listener::accept).isInstanceOf(SocketException.class);
    }

    @Test
    void acceptingResumesAfterABacklog() throws IOException {
        List<Connection> clients = new ArrayList<>();
        try (Listener listener = network.listen(0)) {
            assertThat(Weft.timeoutOrNull(Duration.ofMillis(5), () -> listener.accept()))
                    .isNull();
            for (int i = 0; i < 200; i++) {
                clients.add(network.connect("localhost", listener.port()));
                clients.get(i).write(i + "\n");
            }
            List<String> greetings = new ArrayList<>();
            while (greetings.size() < clients.size()) {
                try (Connection accepted = listener.accept()) {
                    greetings.add(accepted.readLine());
                }
            }
            assertThat(greetings)
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(0, clients.size())
                            .mapToObj(String::valueOf)
                            .toList());
        } finally {
            clients.forEach(Connection::close);
        }
    }

    @Test
    void closedListenerRefusesAcceptAndDropsThoseWaiting() throws IOException {
        Listener listener = network.listen(0);
        try (Connection client = network.connect("localhost", listener.port())) {
            listener.close();
            assertThatThrownBy(listener::accept).isInstanceOf(SocketException.class);
            // An end if it had been taken from the kernel, and a reset if not.
            assertThatThrownBy(() -> client.readExactly(1)).isInstanceOf(IOException.class);
        }
    }

    @Test
    void busyPortIsNamed() throws IOException {
        try (Listener listener = network.listen(0)) {
            assertThatThrownBy(() -> network.listen(listener.port()))
                    .isInstanceOf(BindException.class)
                    .hasMessageContaining(":" + listener.port());
        }
    }

    @Test
    void eachAddressIsTriedInTurn() throws IOException {
        // Bound and not listening, so the port is ours and refuses.
        try (var reserved = new Socket();
                Listener listener = network.listen(0)) {
            reserved.bind(Network.loopback(0));
            InetAddress otherLoopback = InetAddress.getAllByName("::1")[0];
            try (Network two = Network.open(transport, 1, host -> List.of(otherLoopback, LOOPBACK))) {
                two.connect("two.test", listener.port()).close();
            }
            assertThatThrownBy(() -> network.connect("localhost", reserved.getLocalPort()))
                    .isInstanceOf(ConnectException.class);
        }
    }

    @Test
    void slowLookUpHoldsNeitherTheLoopNorItsCaller() {
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        Resolver stuck = host -> {
            asked.complete(null);
            released.join();
            throw new UnknownHostException(host);
        };
        try (Network single = Network.open(transport, 1, stuck)) {
            Weft.run(single.dispatcher(), inner -> {
                inner.launch(() -> single.connect("slow.test", 1));
                Weft.await(asked);
                inner.cancel();
            });
            released.complete(null);
            assertThatThrownBy(() -> single.connect("unknown.test", 1))
                    .isInstanceOf(UnknownHostException.class)
                    .hasMessage("unknown.test");
        }
    }

    @Test
    void closingTheNetworkFailsItsReaders() throws IOException {
        try (Listener listener = network.listen(0);
                Network other = Network.open(transport, 1)) {
            Connection connection = other.connect("localhost", listener.port());
            other.close();
            assertThatThrownBy(() -> connection.read()).isInstanceOf(IOException.class);
            assertThatThrownBy(() -> connection.write("x")).isInstanceOf(IOException.class);
            connection.close();
            assertThatThrownBy(() -> other.listen(0)).hasMessage("The network is closed");
        }
    }

    @Test
    void networksComeAndGoWithoutPilingUpThreads() throws Exception {
        Set<Thread> threads = new HashSet<>();
        for (int i = 0; i < 60; i++) {
            try (Network brief = Network.open(transport, 1)) {
                threads.add(Weft.call(brief.dispatcher(), () -> Thread.currentThread()));
            }
        }
        eventually(() -> threads.stream().filter(Thread::isAlive).count() < 30);
    }

    @Test
    void serveClosesItsListenerIfCancelledBeforeItBegins() throws IOException {
        Listener listener = network.listen(0);
        Weft.run(inner -> {
            inner.cancel();
            listener.serve(connection -> {});
        });
        assertThatThrownBy(() -> Weft.timeout(Duration.ofSeconds(10), () -> listener.accept()))
                .isInstanceOf(SocketException.class);
    }
}
