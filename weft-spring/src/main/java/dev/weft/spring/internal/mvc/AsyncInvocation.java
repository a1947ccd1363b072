package dev.weft.spring.internal.mvc;

import static java.util.Objects.requireNonNull;

import dev.weft.CoroutineLocal;
import dev.weft.Suspends;
import dev.weft.spring.internal.call.ApplicationTasks;
import dev.weft.spring.internal.call.BeanMethod;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpStatus;
import org.springframework.validation.method.MethodValidator;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.context.request.ServletWebRequest;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodReturnValueHandlerComposite;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.ServletInvocableHandlerMethod;

/**
 * One dispatch of a request to a suspending handler method. The first dispatch resolves the arguments, starts the task and
 * gives the servlet thread back. The second, once the task has ended, handles the result as if the method had just returned it.
 */
final class AsyncInvocation extends ServletInvocableHandlerMethod {
    private static final CoroutineLocal<RequestAttributes> REQUEST = CoroutineLocal.mirroring(
            RequestContextHolder::getRequestAttributes, RequestContextHolder::setRequestAttributes);

    private static final CoroutineLocal<LocaleContext> LOCALE =
            CoroutineLocal.mirroring(LocaleContextHolder::getLocaleContext, LocaleContextHolder::setLocaleContext);

    /** What the second dispatch gets. Spring would take a bare result to be the content of a declared future. */
    private record Outcome(Returned invocation, boolean requestHandled) {}

    private final BeanMethod method;
    private final ApplicationTasks tasks;
    private @Nullable MethodValidator validator;
    private boolean collectsArguments;

    AsyncInvocation(HandlerMethod handler, BeanMethod method, ApplicationTasks tasks) {
        super(handler);
        this.method = method;
        this.tasks = tasks;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void invokeAndHandle(ServletWebRequest request, ModelAndViewContainer model, @Nullable Object... provided)
            throws Exception {
        if (!canGoAsync(request.getRequest())) {
            super.invokeAndHandle(request, model, provided);
            return;
        }
        collectsArguments = true;
        @Nullable Object[] arguments = (Object[]) requireNonNull(invokeForRequest(request, model, provided));
        boolean handled = model.isRequestHandled();
        DeferredResult<Outcome> result = new DeferredResult<>();
        CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
        result.onTimeout(() -> abandoned.complete(true));
        result.onError(failure -> abandoned.complete(true));
        result.onCompletion(() -> abandoned.complete(true));
        WebAsyncUtils.getAsyncManager(request).startDeferredResultProcessing(result, model);

        // The servlet's own attributes end with this dispatch.
        var attributes = new ServletRequestAttributes(request.getRequest(), request.getResponse());
        LocaleContext locale = LocaleContextHolder.getLocaleContext();
        CompletableFuture<@Nullable Object> task =
                tasks.start(method.name(), () -> call(arguments, attributes, locale));
        task.whenComplete((value, failure) -> {
            if (failure == null) {
                result.setResult(new Outcome(new Returned(this, value, validator), handled));
            } else if (!abandoned.isDone()) {
                result.setErrorResult(explained(failure));
            }
        });
        abandoned.thenRun(() -> task.cancel(false));
    }

    /** An include or an error page has to be written before its dispatch returns, so its waits keep the servlet thread. */
    private static boolean canGoAsync(HttpServletRequest request) {
        DispatcherType type = request.getDispatcherType();
        return request.isAsyncSupported() && type != DispatcherType.INCLUDE && type != DispatcherType.ERROR;
    }

    @Suspends
    private @Nullable Object call(
            @Nullable Object[] arguments, ServletRequestAttributes attributes, @Nullable LocaleContext locale)
            throws Throwable {
        try {
            return REQUEST.with(attributes, () -> LOCALE.with(locale, () -> method.call(getBean(), arguments)));
        } finally {
            attributes.requestCompleted();
        }
    }

    private Throwable explained(Throwable failure) {
        if (failure instanceof CancellationException && tasks.isClosing()) {
            return new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The server is shutting down", failure);
        }
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    @Override
    protected @Nullable Object doInvoke(@Nullable Object... arguments) throws Exception {
        return collectsArguments ? arguments : super.doInvoke(arguments);
    }

    @Override
    public boolean shouldValidateReturnValue() {
        return !collectsArguments && super.shouldValidateReturnValue();
    }

    @Override
    public void setMethodValidator(@Nullable MethodValidator validator) {
        super.setMethodValidator(validator);
        this.validator = validator;
    }

    /** Spring gives the second dispatch's result to these handlers, which is where an {@link Outcome} is unpacked. */
    @Override
    public void setHandlerMethodReturnValueHandlers(HandlerMethodReturnValueHandlerComposite handlers) {
        super.setHandlerMethodReturnValueHandlers(new HandlerMethodReturnValueHandlerComposite() {
            @Override
            public void handleReturnValue(
                    @Nullable Object value, MethodParameter type, ModelAndViewContainer model, NativeWebRequest request)
                    throws Exception {
                if (value instanceof Outcome outcome) {
                    model.setRequestHandled(outcome.requestHandled);
                    outcome.invocation.setHandlerMethodReturnValueHandlers(handlers);
                    outcome.invocation.invokeAndHandle((ServletWebRequest) request, model);
                } else {
                    handlers.handleReturnValue(value, type, model, request);
                }
            }
        });
    }

    /** An invocation of the handler method that has already returned. */
    private static final class Returned extends ServletInvocableHandlerMethod {
        private final @Nullable Object value;

        Returned(HandlerMethod handler, @Nullable Object value, @Nullable MethodValidator validator) {
            super(handler);
            this.value = value;
            setMethodValidator(validator);
        }

        @Override
        protected @Nullable Object[] getMethodArgumentValues(
                NativeWebRequest request, @Nullable ModelAndViewContainer model, @Nullable Object... provided) {
            return provided;
        }

        @Override
        public boolean shouldValidateArguments() {
            return false;
        }

        @Override
        protected @Nullable Object doInvoke(@Nullable Object... arguments) {
            return value;
        }
    }
}
