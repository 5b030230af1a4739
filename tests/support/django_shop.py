"""Django REST framework with drf-spectacular: the same orders, paged in each of its three ways.

Only those under /orders/ can be changed.
`python -m tests.support.django_shop PORT DATABASE` runs it.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.support.programs import free_port, listening

PAGE_SIZE = 10
SCHEMA_PATH = "/schema/"
# Each is also a path, and its operations are named as in `numbered_list`.
STYLES = ("numbered", "offset", "cursor")
ORDERS = [
    {"id": n, "customer": f"customer {n * 7 % 23}", "cents": n * 7919 % 10_007}
    for n in range(1, 138)
]
urlpatterns: list[Any] = []


@contextmanager
def run_django(folder: Path) -> Iterator[str]:
    """Start the shop with its orders, and give its address."""
    port = free_port()
    command = [sys.executable, "-m", __name__, str(port), str(folder / "shop.sqlite")]
    with listening(command, port, folder / "django.log", cwd=Path(__file__).parents[2]):
        yield f"http://127.0.0.1:{port}"


def _configure(database: str) -> None:
    import django
    from django.conf import settings

    settings.configure(
        SECRET_KEY="for tests",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        INSTALLED_APPS=["rest_framework", "drf_spectacular"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        REST_FRAMEWORK={
            "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
            "DEFAULT_AUTHENTICATION_CLASSES": [],
            "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
            "UNAUTHENTICATED_USER": None,
            "PAGE_SIZE": PAGE_SIZE,
        },
    )
    django.setup()


def _build_shop() -> None:
    from django.db import connection, models
    from django.urls import path
    from drf_spectacular.views import SpectacularAPIView
    from rest_framework import pagination, routers, serializers, viewsets

    class Order(models.Model):
        customer = models.CharField(max_length=40)
        cents = models.IntegerField()

        class Meta:
            app_label, ordering = "shop", ("id",)

    class OrderSerializer(serializers.ModelSerializer):
        class Meta:
            model, fields = Order, "__all__"

    class Numbered(pagination.PageNumberPagination):
        page_size_query_param, max_page_size = "page_size", 25

    class Offset(pagination.LimitOffsetPagination):
        max_limit = 25

    class Cursor(pagination.CursorPagination):
        ordering = "id"

    class Orders(viewsets.ModelViewSet):
        """The orders of the shop's customers."""

        queryset, serializer_class = Order.objects.all(), OrderSerializer
        pagination_class = Numbered

    with connection.schema_editor() as editor:
        editor.create_model(Order)
    Order.objects.bulk_create(Order(**order) for order in ORDERS)
    router = routers.SimpleRouter()
    router.register("orders", Orders, basename="orders")
    for style, pager in zip(STYLES, (Numbered, Offset, Cursor), strict=True):
        members = {"queryset": Order.objects.all(), "serializer_class": OrderSerializer}
        view = type(style, (viewsets.ReadOnlyModelViewSet,), members | {"pagination_class": pager})
        router.register(style, view, basename=style)
    urlpatterns.extend([*router.urls, path(SCHEMA_PATH[1:], SpectacularAPIView.as_view())])


if __name__ == "__main__":
    from django.core.servers.basehttp import run
    from django.core.wsgi import get_wsgi_application

    _configure(sys.argv[2])
    _build_shop()
    run("127.0.0.1", int(sys.argv[1]), get_wsgi_application(), threading=True)
