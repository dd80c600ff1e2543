from apps.serving import main
from apps.storefront.serve import open_app

main("storefront", open_app)
