"""The sentences that every listing must carry, worded once for the copy, photos and guide."""

AI_DISCLOSURE = "This artwork was created with AI tools, directed and curated by the seller."
DOWNLOAD_NOTICE = "This is a digital download. Nothing is shipped."
ROOMS_NOTICE = "Some of the mockup rooms in the photos were made with AI."
