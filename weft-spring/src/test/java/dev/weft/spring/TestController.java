package dev.weft.spring;

import dev.weft.Cancelled;
import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import io.opentelemetry.api.trace.Span;
import jakarta.annotation.PreDestroy;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import java.io.FileNotFoundException;
import java.net.URI;
import java.security.Principal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.MDC;
import org.springframework.beans.propertyeditors.StringTrimmerEditor;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** The handlers that both web stacks are tested with. Each really suspends before it answers. */
@RestController
class TestController {
    record Item(@NotBlank String name, int count) {}

    static final int CROWD = 1_000;

    final CompletableFuture<Void> everyoneIsIn = new CompletableFuture<>();
    final AtomicInteger arrived = new AtomicInteger();
    volatile int threadsOfCrowd;
    final AtomicInteger produced = new AtomicInteger();
    final BlockingQueue<String> events = new LinkedBlockingQueue<>();

    @Suspends
    static void pause() {
        Weft.sleep(Duration.ofMillis(1));
    }

    /** A method that has suspended is entered again by Weft, and so no longer has its caller on the stack. */
    @Suspends
    private static boolean reallySuspends() {
        for (int i = 0; i < 3; i++) {
            Weft.yieldNow();
        }
        return StackWalker.getInstance()
                .walk(stack -> stack.noneMatch(frame -> frame.getClassName().endsWith("MethodBridge")));
    }

    @GetMapping("/where")
    @Suspends
    String where() {
        String before = Thread.currentThread().getName();
        return before.replaceAll("-\\d+$", "") + " " + reallySuspends();
    }

    /** No request goes on until all are waiting. Each then says what its task, a child and blocking code see. */
    @GetMapping("/crowd")
    @Suspends
    String crowd(@RequestParam String note) {
        MDC.put("note", note);
        String before = identity();
        if (arrived.incrementAndGet() == CROWD) {
            threadsOfCrowd = Thread.getAllStackTraces().size();
            everyoneIsIn.complete(null);
        }
        Weft.await(everyoneIsIn);
        return Weft.scoped(scope -> {
            Task<String> child = scope.async(() -> Weft.blocking(TestController::identity));
            String subscribed = Reactive.await(Reactive.mono(TestController::identity));
            return String.join(",", before, child.await(), subscribed, identity());
        });
    }

    static String identity() {
        return String.join(
                " ", user(), Span.current().getSpanContext().getTraceId(), MDC.get("traceId"), MDC.get("note"));
    }

    @PostMapping("/items/{shelf}")
    @Suspends
    ResponseEntity<List<Item>> add(
            @PathVariable String shelf,
            @RequestParam @Min(1) int copies,
            @RequestHeader("X-Tag") String tag,
            @RequestBody Item item) {
        pause();
        return ResponseEntity.created(URI.create("/items/" + shelf))
                .header("X-Tag", tag)
                .body(Collections.nCopies(copies, item));
    }

    @PostMapping("/valid")
    @Suspends
    Item valid(@Valid @RequestBody Item item) {
        pause();
        return item;
    }

    @InitBinder
    void trim(WebDataBinder binder) {
        binder.registerCustomEditor(String.class, new StringTrimmerEditor(false));
    }

    @ModelAttribute("shop")
    String shop() {
        return "corner";
    }

    @GetMapping("/model")
    @Suspends
    String model(Item item, Model model) {
        pause();
        return item.name() + item.count() + model.getAttribute("shop");
    }

    @GetMapping("/double")
    @Suspends
    double fraction() {
        pause();
        return -2.5;
    }

    @GetMapping("/null")
    @Suspends
    Item nothing() {
        pause();
        return null;
    }

    @GetMapping("/void")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Suspends
    void accepted() {
        pause();
    }

    @GetMapping("/created")
    @ResponseStatus(HttpStatus.CREATED)
    @Suspends
    String created(@RequestParam boolean fail) {
        pause();
        if (fail) {
            throw new ArithmeticException("no");
        }
        return "made";
    }

    @GetMapping("/checked")
    @Suspends
    String checked() throws FileNotFoundException {
        return Weft.scoped(scope -> scope.<String>async(() -> {
                    pause();
                    throw new FileNotFoundException("disk");
                })
                .await());
    }

    @GetMapping("/gone")
    @Suspends
    String gone() {
        pause();
        throw new ResponseStatusException(HttpStatus.GONE);
    }

    @GetMapping("/advice")
    @Suspends
    String advice() {
        pause();
        throw new UnsupportedOperationException("ever");
    }

    @ExceptionHandler
    @ResponseStatus(HttpStatus.BAD_GATEWAY)
    String onIo(FileNotFoundException failure, HandlerMethod handler) {
        return failure.getMessage() + " in " + handler.getMethod().getName();
    }

    @ExceptionHandler
    String onArithmetic(ArithmeticException failure) {
        return "handled";
    }

    @GetMapping("/mono")
    @Suspends
    Mono<Item> mono() {
        pause();
        return Mono.just(new Item("late", 1));
    }

    @GetMapping("/admin")
    @PreAuthorize("hasRole('ADMIN')")
    @Suspends
    String admin(Principal principal) {
        pause();
        return principal.getName() + " " + user() + " " + reallySuspends();
    }

    static String user() {
        return SecurityContextHolder.getContext().getAuthentication().getName();
    }

    @GetMapping("/lines")
    Source<Item> lines() {
        return Source.range(0, 2).map(i -> {
            pause();
            return new Item(user(), i);
        });
    }

    @GetMapping("/later-lines")
    @Suspends
    ResponseEntity<Source<Item>> laterLines() {
        pause();
        return ResponseEntity.ok().header("X-Tag", "later").body(lines());
    }

    @GetMapping(path = "/endless", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    Source<String> endless() {
        return Source.of(out -> {
            try {
                while (true) {
                    out.yield("x".repeat(16_384));
                    produced.incrementAndGet();
                }
            } finally {
                events.add("closed");
            }
        });
    }

    /** Its clean-up takes a while, and must end before the beans are destroyed. */
    @GetMapping(path = "/lingering", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    Source<String> lingering() {
        return Source.of(out -> {
            try {
                out.yield("hello");
                Weft.sleep(Duration.ofDays(1));
            } finally {
                Weft.shield(() -> Weft.sleep(Duration.ofMillis(200)));
                events.add("cleaned up");
            }
        });
    }

    @PreDestroy
    void destroy() {
        events.add("destroyed");
    }

    @GetMapping("/forever")
    @Suspends
    String forever() {
        events.add("waiting");
        try {
            Weft.sleep(Duration.ofDays(1));
            return "woke";
        } catch (Cancelled cancelled) {
            events.add("cancelled");
            throw cancelled;
        }
    }

    @RestControllerAdvice
    static class Advice {
        @ExceptionHandler
        ResponseEntity<String> onUnsupported(UnsupportedOperationException failure) {
            return ResponseEntity.status(501).body("not " + failure.getMessage());
        }
    }

    @Controller
    static class Pages {
        @GetMapping("/redirect")
        @Suspends
        String redirect() {
            pause();
            return "redirect:/where";
        }
    }
}
