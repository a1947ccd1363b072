package dev.weft.benchmarks.spring;

import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Starts one of the services, given its name and the port of {@link Downstream}, and prints its own port. */
public final class Services {
    private static final int CONNECTIONS = 4_000;

    private Services() {}

    @EnableAutoConfiguration
    static class Boot {}

    public static void main(String[] args) {
        String downstream = "http://127.0.0.1:" + args[1];
        Class<?> controller = switch (args[0]) {
            case "Weft", "WeftOnMvc" -> WeftService.class;
            case "WeftUnderProxy" -> ProxiedService.class;
            case "Reactor" -> ReactorService.class;
            case "Kotlin" -> KotlinService.class;
            case "VirtualThreads" -> VirtualThreadService.class;
            default -> throw new IllegalArgumentException("No service is named " + args[0]);
        };
        boolean virtual = controller == VirtualThreadService.class;
        ConfigurableApplicationContext context = new SpringApplicationBuilder(Boot.class, controller)
                .web(virtual || args[0].equals("WeftOnMvc") ? WebApplicationType.SERVLET : WebApplicationType.REACTIVE)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "server.tomcat.max-keep-alive-requests=-1",
                        "spring.autoconfigure.exclude=" + exclusions(WeftService.class.isAssignableFrom(controller)),
                        "spring.main.banner-mode=off",
                        "spring.threads.virtual.enabled=" + virtual,
                        "logging.level.root=off")
                .initializers(starting -> starting.getBeanFactory()
                        .registerSingleton("calls", virtual ? restClient(downstream) : webClient(downstream)))
                .run();
        System.out.println(context.getEnvironment().getProperty("local.server.port"));
    }

    /** WebFlux runs on Netty, though Tomcat is on the class path; and the peers run without {@code weft-spring}. */
    private static String exclusions(boolean usesWeft) {
        return ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.endsWith(".TomcatReactiveWebServerAutoConfiguration")
                        || (!usesWeft && name.startsWith("dev.weft.")))
                .collect(Collectors.joining(","));
    }

    private static Function<String, Mono<String>> webClient(String address) {
        HttpClient http = HttpClient.create(ConnectionProvider.create("downstream", CONNECTIONS));
        WebClient client = WebClient.builder()
                .baseUrl(address)
                .clientConnector(new ReactorClientHttpConnector(http))
                .build();
        return path -> client.get().uri(path).retrieve().bodyToMono(String.class);
    }

    /** A blocking client, with which a virtual thread reads its own socket. */
    private static RestClient restClient(String address) {
        var pool = PoolingHttpClientConnectionManagerBuilder.create()
                .setPoolConcurrencyPolicy(PoolConcurrencyPolicy.LAX)
                .setMaxConnPerRoute(CONNECTIONS)
                .build();
        var http = HttpClients.custom()
                .setConnectionManager(pool)
                .disableAuthCaching()
                .disableContentCompression()
                .disableCookieManagement()
                .disableRedirectHandling()
                .build();
        return RestClient.builder()
                .baseUrl(address)
                .requestFactory(new HttpComponentsClientHttpRequestFactory(http))
                .build();
    }
}
