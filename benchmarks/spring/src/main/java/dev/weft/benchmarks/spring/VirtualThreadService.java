package dev.weft.benchmarks.spring;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** The handler on Spring MVC, with a virtual thread for the request and for each of two calls. */
@RestController
class VirtualThreadService {
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final RestClient client;

    VirtualThreadService(RestClient client) {
        this.client = client;
    }

    @GetMapping("/")
    String page() throws InterruptedException, ExecutionException {
        Future<String> price = threads.submit(() -> call("/price"));
        Future<String> stock = threads.submit(() -> call("/stock"));
        String reviews = call("/reviews");
        return price.get() + stock.get() + reviews;
    }

    private String call(String path) {
        return requireNonNull(client.get().uri(path).retrieve().body(String.class));
    }
}
