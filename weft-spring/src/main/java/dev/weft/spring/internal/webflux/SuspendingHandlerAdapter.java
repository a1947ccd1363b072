package dev.weft.spring.internal.webflux;

import static java.util.Objects.requireNonNull;

import dev.weft.Suspends;
import dev.weft.spring.internal.call.ApplicationTasks;
import dev.weft.spring.internal.call.BeanMethod;
import dev.weft.spring.internal.call.SuspendingMethods;
import dev.weft.spring.internal.reactor.MonoWait;
import dev.weft.spring.internal.reactor.TaskContexts;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.validation.method.MethodValidator;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.HandlerMethodValidator;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Runs suspending handler methods in tasks. Spring's own adapter prepares the model and the arguments, and handles exceptions.
 * This one does the rest: it validates the arguments, calls the method, and gives the result the method's declared type.
 */
final class SuspendingHandlerAdapter implements HandlerAdapter, Ordered {
    private record Key(Method method, Class<?> beanType) {}

    private record Handler(
            BeanMethod method,
            HandlerMethod collector,
            @Nullable HttpStatusCode status) {
        static Handler of(HandlerMethod real) {
            ResponseStatus status = real.getMethodAnnotation(ResponseStatus.class);
            if (status == null) {
                status = AnnotatedElementUtils.findMergedAnnotation(real.getBeanType(), ResponseStatus.class);
            }
            return new Handler(
                    new BeanMethod(real.getMethod()),
                    ArgumentCollector.templateFor(real),
                    status == null ? null : status.code());
        }
    }

    private final Map<Key, Handler> handlers = new ConcurrentHashMap<>();
    private final RequestMappingHandlerAdapter spring;
    private final ApplicationTasks tasks;
    private final Supplier<Optional<MethodValidator>> validator;

    SuspendingHandlerAdapter(RequestMappingHandlerAdapter spring, ApplicationTasks tasks) {
        this.spring = spring;
        this.tasks = tasks;
        // Only a handler with constraints asks for it, since it needs Bean Validation on the class path.
        this.validator = SingletonSupplier.of(() -> Optional.ofNullable(HandlerMethodValidator.from(
                spring.getWebBindingInitializer(),
                null,
                parameter -> parameter.hasParameterAnnotation(ModelAttribute.class) || isImplicit(parameter, false),
                parameter -> parameter.hasParameterAnnotation(RequestParam.class) || isImplicit(parameter, true))));
    }

    /** With no annotation of Spring's, a parameter is a request parameter if its type is simple, or else a model attribute. */
    private static boolean isImplicit(MethodParameter parameter, boolean simple) {
        return BeanUtils.isSimpleProperty(parameter.getParameterType()) == simple
                && Arrays.stream(parameter.getParameterAnnotations())
                        .noneMatch(each -> each.annotationType().getPackage() == RequestParam.class.getPackage());
    }

    @Override
    public int getOrder() {
        return 0;
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof HandlerMethod method && SuspendingMethods.suspends(method.getMethod());
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handlerMethod) {
        HandlerMethod real = (HandlerMethod) handlerMethod;
        Handler handler =
                handlers.computeIfAbsent(new Key(real.getMethod(), real.getBeanType()), key -> Handler.of(real));
        return spring.handle(exchange, new ArgumentCollector(handler.collector, real))
                .flatMap(prepared -> {
                    @Nullable Object[] arguments = ArgumentCollector.argumentsIn(prepared, handler.collector);
                    if (arguments == null) {
                        return Mono.just(prepared);
                    }
                    DispatchExceptionHandler onError = requireNonNull(prepared.getExceptionHandler());
                    return TaskContexts.<HandlerResult>request(
                                    () -> call(handler, real, arguments, exchange, prepared),
                                    task -> tasks.start(handler.method.name(), task))
                            .onErrorResume(failure -> onError.handleError(exchange, explained(failure)));
                });
    }

    private Throwable explained(Throwable failure) {
        return failure instanceof CancellationException && tasks.isClosing()
                ? new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The server is shutting down", failure)
                : failure;
    }

    /** Returns null if the method has dealt with the response itself. */
    @Suspends
    private @Nullable HandlerResult call(
            Handler handler,
            HandlerMethod real,
            @Nullable Object[] arguments,
            ServerWebExchange exchange,
            HandlerResult prepared)
            throws Throwable {
        if (real.shouldValidateArguments()) {
            validator.get().ifPresent(found -> validate(found, real, arguments, exchange));
        }
        Object value = handler.method.call(real.getBean(), arguments);
        if (handler.status != null) {
            exchange.getResponse().setStatusCode(handler.status);
        }
        if (handler.status != null || exchange.isNotModified() || hasResponse(arguments)) {
            if (value == null) {
                return null;
            }
            if (value instanceof Mono<?> writing && isOfVoid(real.getReturnType())) {
                MonoWait.await(writing);
                return null;
            }
        }
        return new HandlerResult(real, value, real.getReturnType(), prepared.getBindingContext())
                .setExceptionHandler(requireNonNull(prepared.getExceptionHandler()));
    }

    @SuppressWarnings("removal") // Spring 6 has no other way to find the groups.
    private static void validate(
            MethodValidator validator, HandlerMethod real, @Nullable Object[] arguments, ServerWebExchange exchange) {
        Object bean = real.getBean();
        Method method = BridgeMethodResolver.findBridgedMethod(real.getMethod());
        LocaleContext before = LocaleContextHolder.getLocaleContext();
        LocaleContextHolder.setLocaleContext(exchange.getLocaleContext());
        try {
            validator.applyArgumentValidation(
                    bean,
                    method,
                    real.getMethodParameters(),
                    arguments,
                    validator.determineValidationGroups(bean, method));
        } finally {
            LocaleContextHolder.setLocaleContext(before);
        }
    }

    private static boolean hasResponse(@Nullable Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof ServerHttpResponse || argument instanceof ServerWebExchange) {
                return true;
            }
        }
        return false;
    }

    private static boolean isOfVoid(MethodParameter returnType) {
        return ResolvableType.forMethodParameter(returnType).getGeneric().toClass() == Void.class;
    }
}
